/* A toy with raylib's names and its division into object files: rlgl and the camera are in toy_core.c, and what draws
 * is in toy_shapes.c. With -DBATCHER it holds quads back and submits them as arrays. */
#include <GL/gl.h>

#include "raylib_types.h"

void rlBegin(int mode);
void rlEnd(void);
void rlVertex2f(float x, float y);
void rlEnableTexture(unsigned id);
void rlMultMatrixf(const float *m);
void rlDrawVertexArray(int offset, int count);

void InitWindow(int width, int height, const char *title);
void ClearBackground(Color color);
void BeginMode2D(Camera2D camera);
void EndDrawing(void);
void DrawRectangle(int x, int y, int width, int height, Color color);
Model LoadModel(const char *path);
void DrawModel(Model model, Vector3 position, float scale, Color tint);
void UnloadModel(Model model);
