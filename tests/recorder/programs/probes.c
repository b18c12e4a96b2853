/* Programs of one behaviour each: `probes NAME`. */
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dctrace.h"

static void triangle(int x)
{
    glBegin(GL_TRIANGLES);
    glVertex2i(x, 0);
    glVertex2i(1, 0);
    glVertex2i(0, 1);
    glEnd();
}

static void crash(void)
{
    triangle(0);
    glKosSwapBuffers();
    triangle(1);
    glTranslated(1, 2, 3);
    abort();
}

static void capture(void)
{
    for (int frame = 0; frame < 9; frame++) {
        triangle(frame);
        if (frame == 3) dctrace_capture(2);
        glKosSwapBuffers();
    }
}

/* The queued table is written at the first swap, and glFogfv then replaces it. */
static void fog(void)
{
    static const float density = 0.5f;
    for (int frame = 0; frame < 4; frame++) {
        if (frame == 0) glKosQueueFogTableLinear(1, 0.5f, 0.25f, 0, 10, 100);
        if (frame == 1) glFogfv(GL_FOG_DENSITY, &density);
        triangle(frame);
        glKosSwapBuffers();
    }
}

static void both_swaps(void)
{
    for (int frame = 0; frame < 3; frame++) {
        triangle(frame);
        glKosSwapBuffers();
        glfwSwapBuffers(NULL);
    }
}

/* Each frame overflows the recorder's buffers, with calls and with data that changes. */
static void heavy(void)
{
    static float points[40000][2];
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, points);
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < 40000; i++) points[i][0] = (float)(frame * 40000 + i);
        for (int i = 0; i < 5000; i++) triangle(i);
        glDrawArrays(GL_TRIANGLES, 0, 39999);
        for (int first = 0; first < 40000; first += 4) glDrawArrays(GL_TRIANGLE_STRIP, first, 4);
        glKosSwapBuffers();
    }
}

static void desktop_only(void)
{
    static const float density = 0.5f;
    glFogfv(GL_FOG_DENSITY, &density);
    for (int i = 0; i < 7; i++) glCallList(1);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, (void *)16);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glKosSwapBuffers();
}

static void dreamcast_only(void)
{
    unsigned texture;
    GLdcConfig config;
    glKosInitConfig(&config);
    config.autosort_enabled = 1;
    glKosInitEx(&config);
    glGenTextures(1, &texture);
    glKosQueueFogTableLinear(1, 0.5f, 0.25f, 0, 10, 100);
    triangle(0);
    glKosFlushToTexture(glKosTextureData(texture), 1024, 512);
    glKosSwapBuffers();
}

void shz_xmtrx_load_4x4(void) {}

static void misaligned(void)
{
    static float floats[18] __attribute__((aligned(32)));
    shz_xmtrx_load_4x4();
    glMultMatrixf(floats + 2);
    glMultMatrixf(floats + 1); /* misaligned */
    glKosSwapBuffers();
}

int main(int count, char **arguments)
{
#define PROBE(name) \
    if (count > 1 && strcmp(arguments[1], #name) == 0) name();
    PROBE(crash) PROBE(capture) PROBE(fog) PROBE(both_swaps) PROBE(heavy)
    PROBE(desktop_only) PROBE(dreamcast_only) PROBE(misaligned)
    return 0;
}
