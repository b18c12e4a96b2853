"""The C functions that the recorder wraps besides the call table's, by what their wrappers do.

Each is `name(types)`, with its result's type first unless that is void. raylib's are those of version 5.5.
"""

# raylib functions whose calls get a label.
RAYLIB = """
CloseWindow() BeginBlendMode(int) EndBlendMode()

DrawPixel(int, int, Color) DrawPixelV(Vector2, Color)
DrawLine(int, int, int, int, Color) DrawLineV(Vector2, Vector2, Color) DrawLineEx(Vector2, Vector2, float, Color)
DrawLineStrip(void *, int, Color) DrawLineBezier(Vector2, Vector2, float, Color)
DrawCircle(int, int, float, Color) DrawCircleV(Vector2, float, Color)
DrawCircleSector(Vector2, float, float, float, int, Color)
DrawCircleSectorLines(Vector2, float, float, float, int, Color)
DrawCircleGradient(int, int, float, Color, Color)
DrawCircleLines(int, int, float, Color) DrawCircleLinesV(Vector2, float, Color)
DrawEllipse(int, int, float, float, Color) DrawEllipseLines(int, int, float, float, Color)
DrawRing(Vector2, float, float, float, float, int, Color) DrawRingLines(Vector2, float, float, float, float, int, Color)
DrawRectangle(int, int, int, int, Color) DrawRectangleV(Vector2, Vector2, Color) DrawRectangleRec(Rectangle, Color)
DrawRectanglePro(Rectangle, Vector2, float, Color) DrawRectangleGradientEx(Rectangle, Color, Color, Color, Color)
DrawRectangleGradientV(int, int, int, int, Color, Color) DrawRectangleGradientH(int, int, int, int, Color, Color)
DrawRectangleLines(int, int, int, int, Color) DrawRectangleLinesEx(Rectangle, float, Color)
DrawRectangleRounded(Rectangle, float, int, Color) DrawRectangleRoundedLines(Rectangle, float, int, Color)
DrawRectangleRoundedLinesEx(Rectangle, float, int, float, Color)
DrawTriangle(Vector2, Vector2, Vector2, Color) DrawTriangleLines(Vector2, Vector2, Vector2, Color)
DrawTriangleFan(void *, int, Color) DrawTriangleStrip(void *, int, Color)
DrawPoly(Vector2, int, float, float, Color) DrawPolyLines(Vector2, int, float, float, Color)
DrawPolyLinesEx(Vector2, int, float, float, float, Color)
DrawSplineLinear(void *, int, float, Color) DrawSplineBasis(void *, int, float, Color)
DrawSplineCatmullRom(void *, int, float, Color) DrawSplineBezierQuadratic(void *, int, float, Color)
DrawSplineBezierCubic(void *, int, float, Color) DrawSplineSegmentLinear(Vector2, Vector2, float, Color)
DrawSplineSegmentBasis(Vector2, Vector2, Vector2, Vector2, float, Color)
DrawSplineSegmentCatmullRom(Vector2, Vector2, Vector2, Vector2, float, Color)
DrawSplineSegmentBezierQuadratic(Vector2, Vector2, Vector2, float, Color)
DrawSplineSegmentBezierCubic(Vector2, Vector2, Vector2, Vector2, float, Color)

Texture2D LoadTexture(void *) Texture2D LoadTextureFromImage(Image) RenderTexture2D LoadRenderTexture(int, int)
UnloadTexture(Texture2D) UnloadRenderTexture(RenderTexture2D) Image LoadImageFromTexture(Texture2D)
UpdateTexture(Texture2D, void *) UpdateTextureRec(Texture2D, Rectangle, void *) GenTextureMipmaps(void *)
SetTextureFilter(Texture2D, int) SetTextureWrap(Texture2D, int)
DrawTexture(Texture2D, int, int, Color) DrawTextureV(Texture2D, Vector2, Color)
DrawTextureEx(Texture2D, Vector2, float, float, Color) DrawTextureRec(Texture2D, Rectangle, Vector2, Color)
DrawTexturePro(Texture2D, Rectangle, Rectangle, Vector2, float, Color)
DrawTextureNPatch(Texture2D, NPatchInfo, Rectangle, Vector2, float, Color)

Font LoadFont(void *) Font LoadFontEx(void *, int, void *, int) Font LoadFontFromImage(Image, Color, int)
Font LoadFontFromMemory(void *, void *, int, int, void *, int) UnloadFont(Font)
DrawFPS(int, int) DrawText(void *, int, int, int, Color) DrawTextEx(Font, void *, Vector2, float, float, Color)
DrawTextPro(Font, void *, Vector2, Vector2, float, float, float, Color)
DrawTextCodepoint(Font, int, Vector2, float, Color) DrawTextCodepoints(Font, void *, int, Vector2, float, float, Color)

DrawLine3D(Vector3, Vector3, Color) DrawPoint3D(Vector3, Color) DrawCircle3D(Vector3, float, Vector3, float, Color)
DrawTriangle3D(Vector3, Vector3, Vector3, Color) DrawTriangleStrip3D(void *, int, Color)
DrawCube(Vector3, float, float, float, Color) DrawCubeV(Vector3, Vector3, Color)
DrawCubeWires(Vector3, float, float, float, Color) DrawCubeWiresV(Vector3, Vector3, Color)
DrawSphere(Vector3, float, Color) DrawSphereEx(Vector3, float, int, int, Color)
DrawSphereWires(Vector3, float, int, int, Color)
DrawCylinder(Vector3, float, float, float, int, Color) DrawCylinderEx(Vector3, Vector3, float, float, int, Color)
DrawCylinderWires(Vector3, float, float, float, int, Color)
DrawCylinderWiresEx(Vector3, Vector3, float, float, int, Color)
DrawCapsule(Vector3, Vector3, float, int, int, Color) DrawCapsuleWires(Vector3, Vector3, float, int, int, Color)
DrawPlane(Vector3, Vector2, Color) DrawRay(Ray, Color) DrawGrid(int, float) DrawBoundingBox(BoundingBox, Color)
DrawBillboard(Camera3D, Texture2D, Vector3, float, Color)
DrawBillboardRec(Camera3D, Texture2D, Rectangle, Vector3, Vector2, Color)
DrawBillboardPro(Camera3D, Texture2D, Rectangle, Vector3, Vector3, Vector2, Vector2, float, Color)
UnloadMaterial(Material)
"""

# Functions of rcore.c, whose rl* calls no wrapper sees. The second kind begin with rlDrawRenderBatchActive.
RCORE = "BeginDrawing() PollInputEvents()"
RCORE_FLUSHING = """
EndDrawing() BeginMode2D(Camera2D) EndMode2D() BeginMode3D(Camera3D) EndMode3D()
BeginTextureMode(RenderTexture2D) EndTextureMode() BeginScissorMode(int, int, int, int) EndScissorMode()
"""

# These end with an UploadMesh of their result.
MESH_MAKERS = """
Mesh GenMeshPoly(int, float) Mesh GenMeshPlane(float, float, int, int) Mesh GenMeshCube(float, float, float)
Mesh GenMeshSphere(float, int, int) Mesh GenMeshHemiSphere(float, int, int) Mesh GenMeshCylinder(float, float, int)
Mesh GenMeshCone(float, float, int) Mesh GenMeshTorus(float, float, int, int) Mesh GenMeshKnot(float, float, int, int)
Mesh GenMeshHeightmap(Image, Vector3) Mesh GenMeshCubicmap(Image, Vector3)
"""

MODEL_DRAWS = """
DrawModel(Model, Vector3, float, Color) DrawModelEx(Model, Vector3, Vector3, float, Vector3, Color)
DrawModelWires(Model, Vector3, float, Color) DrawModelWiresEx(Model, Vector3, Vector3, float, Vector3, Color)
DrawModelPoints(Model, Vector3, float, Color) DrawModelPointsEx(Model, Vector3, Vector3, float, Vector3, Color)
"""

# A desktop window's ends of frame. Reading the result of one that has none is harmless, and SDL 3's has one.
SWAPS = """
glfwSwapBuffers(void *) glXSwapBuffers(void *, uintptr_t) unsigned eglSwapBuffers(void *, void *)
int SwapBuffers(void *) int SDL_GL_SwapWindow(void *) SDL_GL_SwapBuffers() glutSwapBuffers()
"""

# What changes the picture and has no place in a trace: drawing past GLdc, and desktop GL that GLdc lacks.
UNSUPPORTED = """
int pvr_list_begin(int) int pvr_prim(void *, size_t) int pvr_list_prim(int, void *, size_t) pvr_send_to_ta(void *)
pvr_vertbuf_written(int, size_t)

glNewList(unsigned, unsigned) glCallList(unsigned) glCallLists(int, unsigned, void *)
glPushAttrib(unsigned) glPopAttrib() glPushClientAttrib(unsigned) glPopClientAttrib()
glVertex2d(double, double) glVertex3d(double, double, double) glVertex3dv(void *) glVertex3i(int, int, int)
glVertex4f(float, float, float, float) glNormal3d(double, double, double) glNormal3dv(void *)
glColor3d(double, double, double) glColor4d(double, double, double, double)
glTexCoord2d(double, double) glTexCoord2i(int, int) glLoadMatrixd(void *) glMultMatrixd(void *)
glArrayElement(int) glInterleavedArrays(unsigned, int, void *)
glDrawRangeElements(unsigned, unsigned, unsigned, int, unsigned, void *)
glTexGeni(unsigned, unsigned, int) glClipPlane(unsigned, void *) glLineStipple(int, unsigned short)
glBitmap(int, int, float, float, float, float, void *) glDrawPixels(int, int, unsigned, unsigned, void *)
gluSphere(void *, double, int, int) gluCylinder(void *, double, double, double, int, int)
gluDisk(void *, double, double, int, int)
"""

# GLdc's headers define each of these as the call after it. On a desktop they are functions, recorded as that call.
ALIASES = {
    "glVertex2i(int, int)": "glVertex2f",
    "glNormal3i(int, int, int)": "glNormal3f",
    "glRectd(double, double, double, double)": "glRectf",
    "glRects(short, short, short, short)": "glRecti",
    "glTranslated(double, double, double)": "glTranslatef",
    "glScaled(double, double, double)": "glScalef",
    "glRotated(double, double, double, double)": "glRotatef",
}
RENAMED = {
    "glActiveTexture": "glActiveTextureARB",
    "glClientActiveTexture": "glClientActiveTextureARB",
    "glMultiTexCoord2f": "glMultiTexCoord2fARB",
    "glGenerateMipmapEXT": "glGenerateMipmap",
    "glCompressedTexImage2D": "glCompressedTexImage2DARB",
    "glCompressedTexSubImage2D": "glCompressedTexSubImage2DARB",
}
