/* A small GL game: `game FRAMES`. Tests find a line by the comment at its end. */
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "dctrace.h"

#ifdef OSMESA
#include <GL/osmesa.h>
static unsigned char pixels[480][640][4];
#endif

static unsigned make_checker(void)
{
    static unsigned char bytes[1 + 8 * 8 * 3];
    unsigned char *texels = bytes + 1; /* Unaligned, which an SH4 must not read as words. */
    unsigned ids[2];
    for (int i = 0; i < 64; i++) texels[3 * i + (i / 8 + i) % 2] = 255;
    glGenTextures(2, ids);
    glDeleteTextures(1, ids);
    glBindTexture(GL_TEXTURE_2D, ids[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 8, 8, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return ids[1];
}

static void draw_board(unsigned texture)
{
    static const float corners[4][4] = {{32, 32, 0, 0}, {288, 32, 1, 0}, {288, 288, 1, 1}, {32, 288, 0, 1}};
    static const unsigned short indices[] = {0, 1, 2, 0, 2, 3};
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glVertexPointer(2, GL_FLOAT, sizeof corners[0], &corners[0][0]);
    glTexCoordPointer(2, GL_FLOAT, sizeof corners[0], &corners[0][2]);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, indices); /* board */
    glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisable(GL_TEXTURE_2D);
}

static void draw_player(int frame)
{
    glPushMatrix();
    glTranslatef(320.0f + 16 * (frame % 8), 100, 0);
    glBegin(GL_QUADS);
    glColor4ub(255, 200, 0, 255);
    glVertex2f(0, 0); /* player */
    glVertex2f(100, 0);
    glVertex2f(100, 100);
    glVertex2f(0, 100);
    glColor4ub(255, 255, 255, 255);
    glEnd();
    glPopMatrix();
}

int main(int count, char **arguments)
{
#ifdef OSMESA
    OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, NULL), pixels, GL_UNSIGNED_BYTE, 640, 480);
    OSMesaPixelStore(OSMESA_Y_UP, 0);
#endif
    glKosInit();
    glViewport(0, 0, 640, 480);
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, 640, 480, 0, -1.5, 1.5);
    glMatrixMode(GL_MODELVIEW);
    glClearColor(0, 0, 1, 1);
    unsigned checker = make_checker();
    for (int frame = 0; frame < (count > 1 ? atoi(arguments[1]) : 3); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        dctrace_push("world");
        draw_board(checker);
        dctrace_pop();
        draw_player(frame);
        glKosSwapBuffers();
        printf("frame %d is done, ", frame);
    }
#ifdef OSMESA
    glFinish();
    fwrite(pixels, 1, sizeof pixels, fopen("picture.rgba", "wb"));
#endif
    return 0;
}
