#include "toy_raylib.h"

int main(void)
{
    const Color white = {255, 255, 255, 255};
    InitWindow(640, 480, "toy");
    Model ship = LoadModel("ship.glb");
    for (int frame = 0; frame < 3; frame++) {
        ClearBackground((Color){1, 2, 3, 255});
        DrawRectangle(10, 10, 20, 20, white);
        BeginMode2D((Camera2D){.offset = {frame, 0}});
        DrawRectangle(100, 100, 50, 50, white); /* square */
        BeginMode2D((Camera2D){.zoom = 1}); /* camera */
        DrawModel(ship, (Vector3){300, 200, 0}, 2, (Color){100, 100, 255, 255});
        DrawRectangle(10, 400, 20, 20, white);
        EndDrawing();
    }
    UnloadModel(ship);
    return 0;
}
