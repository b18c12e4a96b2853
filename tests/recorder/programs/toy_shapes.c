#include "toy_raylib.h"

void DrawRectangle(int x, int y, int width, int height, Color color)
{
    rlBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) rlVertex2f(x + width * (corner / 2), y + height * (corner % 3 > 0));
    rlEnd();
}

Model LoadModel(const char *path)
{
    static float vertices[] = {0, 0, 0, 0, 50, 0, 50, 0, 0};
    static Mesh mesh = {3, 1, vertices};
    static MaterialMap map = {.color = {255, 128, 255, 255}};
    static Material material = {.maps = &map};
    static int mesh_material;
    return (Model){.meshCount = 1, .meshes = &mesh, .materials = &material, .meshMaterial = &mesh_material};
}

void DrawModel(Model model, Vector3 position, float scale, Color tint)
{
    const float transform[16] = {scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, position.x, position.y, position.z, 1};
    rlEnableTexture(0);
    rlMultMatrixf(transform);
    rlDrawVertexArray(0, model.meshes->vertexCount);
}

void UnloadModel(Model model) {}
