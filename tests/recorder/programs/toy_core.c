#include "toy_raylib.h"

const char *raylib_version = "5.5";
int rlGetVersion(void) { return 1; }

#ifdef BATCHER
static float batch[64][2];
static int batched;

static void flush(void)
{
    if (!batched) return;
    glDisable(GL_TEXTURE_2D);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, batch);
    glDrawArrays(GL_QUADS, 0, batched);
    glDisableClientState(GL_VERTEX_ARRAY);
    batched = 0;
}

void rlBegin(int mode) {}
void rlEnd(void) {}
void rlVertex2f(float x, float y) { batch[batched][0] = x, batch[batched++][1] = y; }
#else
static void flush(void) {}
void rlBegin(int mode) { glBegin(mode); }
void rlEnd(void) { glEnd(); }
void rlVertex2f(float x, float y) { glVertex2f(x, y); }
#endif

void rlEnableTexture(unsigned id) { flush(), glBindTexture(GL_TEXTURE_2D, id); }
void rlMultMatrixf(const float *m) { flush(), glMultMatrixf(m); }
void rlDrawVertexArray(int offset, int count) { flush(), glDrawArrays(GL_TRIANGLES, offset, count); }

void InitWindow(int width, int height, const char *title)
{
    static const unsigned char font[8 * 8][2] = {{200, 100}};
    unsigned texture;
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, width, height, 0, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 8, 8, 0, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, font);
}

void ClearBackground(Color color) { flush(), glClear(GL_COLOR_BUFFER_BIT); }

void BeginMode2D(Camera2D camera)
{
    flush();
    glLoadIdentity();
    glTranslatef(camera.offset.x, 0, 0);
    glEnable(GL_DEPTH_TEST);
}

void EndDrawing(void) { flush(), glfwSwapBuffers(0); }
