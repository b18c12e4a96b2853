/* As much of GL as the test programs use. */
#define GL_LINES 1
#define GL_TRIANGLES 4
#define GL_TRIANGLE_STRIP 5
#define GL_QUADS 7
#define GL_DEPTH_TEST 0x0B71
#define GL_FOG_DENSITY 0x0B62
#define GL_TEXTURE_2D 0x0DE1
#define GL_UNSIGNED_BYTE 0x1401
#define GL_UNSIGNED_SHORT 0x1403
#define GL_FLOAT 0x1406
#define GL_MODELVIEW 0x1700
#define GL_PROJECTION 0x1701
#define GL_RGB 0x1907
#define GL_RGBA 0x1908
#define GL_LUMINANCE_ALPHA 0x190A
#define GL_NEAREST 0x2600
#define GL_TEXTURE_MAG_FILTER 0x2800
#define GL_TEXTURE_MIN_FILTER 0x2801
#define GL_COLOR_BUFFER_BIT 0x4000
#define GL_VERTEX_ARRAY 0x8074
#define GL_COLOR_ARRAY 0x8076
#define GL_TEXTURE_COORD_ARRAY 0x8078

#ifndef CALL
#define CALL(name, ...) void name(__VA_ARGS__);
#endif
CALL(glBegin, unsigned mode)
CALL(glEnd, void)
CALL(glFinish, void)
CALL(glVertex2f, float x, float y)
CALL(glVertex2i, int x, int y)
CALL(glTexCoord2f, float u, float v)
CALL(glColor4ub, unsigned char r, unsigned char g, unsigned char b, unsigned char a)
CALL(glClear, unsigned mask)
CALL(glClearColor, float r, float g, float b, float a)
CALL(glEnable, unsigned cap)
CALL(glDisable, unsigned cap)
CALL(glFogfv, unsigned pname, const float *params)
CALL(glMatrixMode, unsigned mode)
CALL(glLoadIdentity, void)
CALL(glPushMatrix, void)
CALL(glPopMatrix, void)
CALL(glMultMatrixf, const float *m)
CALL(glTranslatef, float x, float y, float z)
CALL(glTranslated, double x, double y, double z)
CALL(glOrtho, double left, double right, double bottom, double top, double znear, double zfar)
CALL(glViewport, int x, int y, int width, int height)
CALL(glBindTexture, unsigned target, unsigned texture)
CALL(glDeleteTextures, int n, const unsigned *textures)
CALL(glTexParameteri, unsigned target, unsigned pname, int param)
CALL(glTexImage2D, unsigned target, int level, int internal, int width, int height, int border, unsigned format,
     unsigned type, const void *data)
CALL(glEnableClientState, unsigned array)
CALL(glDisableClientState, unsigned array)
CALL(glVertexPointer, int size, unsigned type, int stride, const void *pointer)
CALL(glTexCoordPointer, int size, unsigned type, int stride, const void *pointer)
CALL(glColorPointer, int size, unsigned type, int stride, const void *pointer)
CALL(glDrawArrays, unsigned mode, int first, int count)
CALL(glDrawElements, unsigned mode, int count, unsigned type, const void *indices)
CALL(glCallList, unsigned list)
CALL(glfwSwapBuffers, void *window)
void glGenTextures(int n, unsigned *textures);
