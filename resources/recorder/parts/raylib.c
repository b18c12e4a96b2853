/* raylib: its types, and the functions that need more than a label around their calls. */

#if defined(__has_include)
#if __has_include("raylib.h")
#include "raylib.h"
#endif
#endif

#ifdef RAYLIB_H
/* A wrapper would garble the arguments of a function that has changed since raylib 5.5. This makes that an error. */
#define CHECK_AGAINST_RAYLIB_H(call) (void)sizeof((call), 0)
#else
#define CHECK_AGAINST_RAYLIB_H(call) (void)0
/* raylib's structures pass through the wrappers by value. Without its header, these are their shapes in 5.5. */
#define ASSUMED_RAYLIB "5.5"
typedef struct { float x, y; } Vector2;
typedef struct { float x, y, z; } Vector3;
typedef struct { float elements[16]; } Matrix;
typedef struct { unsigned char r, g, b, a; } Color;
typedef struct { float x, y, width, height; } Rectangle;
typedef struct { void *data; int sizes[4]; } Image;
typedef struct { unsigned id; int sizes[4]; } Texture2D;
typedef struct { unsigned id; Texture2D attachments[2]; } RenderTexture2D;
typedef struct { Rectangle source; int borders[5]; } NPatchInfo;
typedef struct { int sizes[3]; Texture2D texture; void *glyphs[2]; } Font;
typedef struct { Vector2 offset, target; float rotation, zoom; } Camera2D;
typedef struct { Vector3 position, target, up; float fovy; int projection; } Camera3D;
typedef struct { Vector3 position, direction; } Ray;
typedef struct { Vector3 min, max; } BoundingBox;
typedef struct { Texture2D texture; Color color; float value; } MaterialMap;
typedef struct { struct { unsigned id; int *locs; } shader; MaterialMap *maps; float params[4]; } Material;
typedef struct {
    int vertexCount, triangleCount;
    float *vertices, *texcoords, *texcoords2, *normals, *tangents;
    unsigned char *colors;
    unsigned short *indices;
    void *animation[5];
    int boneCount;
    unsigned vaoId, *vboId;
} Mesh;
typedef struct {
    Matrix transform;
    int meshCount, materialCount;
    Mesh *meshes;
    Material *materials;
    int *meshMaterial;
    int boneCount;
    void *skeleton[2];
} Model;
#endif

#define RL_OPENGL_11 1

#ifdef ASSUMED_RAYLIB
OPTIONAL(raylib_version, extern const char *raylib_version);
#endif
OPTIONAL(dcMeshHasStripData, int dcMeshHasStripData(Mesh mesh));

static void check_raylib_version(void)
{
#ifdef ASSUMED_RAYLIB
    const char *version = LINKED(raylib_version) != NULL ? *LINKED(raylib_version) : ASSUMED_RAYLIB;
    if (strcmp(version, ASSUMED_RAYLIB) != 0) {
        say("this is raylib %s: compile dctrace.c with the folder of its raylib.h on the include path", version);
        exit(EXIT_FAILURE);
    }
#endif
}

/* InitWindow always makes GL calls. If none came, no later one will. */
static void check_raylib_reaches_us(uint64_t calls_before)
{
    if (calls_seen != calls_before || !is_recording()) return;
    if (LINKED(rlGetVersion) != NULL && LINKED(rlGetVersion)() != RL_OPENGL_11) {
        say("raylib must be built with GRAPHICS_API_OPENGL_11; nothing is recorded");
    } else {
        say("raylib's GL calls bypass the wrappers, so nothing is recorded. Link libraylib.a, with -fno-lto");
    }
    transport_close();
}

WRAPPER(void, InitWindow, (int width, int height, const char *title))
{
    check_raylib_version();
    Scope outer = enter_raylib(CALLER, "InitWindow", IN_RAYLIB);
    put_fact("raylib=%s", LINKED(dcMeshHasStripData) != NULL ? "fork" : "stock");
    put_fact("window=%dx%d", width, height);
    uint64_t calls_before = calls_seen;
    window_seen = loading_default_font = 1;
    REAL(InitWindow)(width, height, title);
    loading_default_font = 0;
    check_raylib_reaches_us(calls_before);
    leave_raylib(outer);
}

WRAPPER(void, ClearBackground, (Color color))
{
    Scope outer = enter_raylib(CALLER, "ClearBackground", IN_RCORE);
    if (enter(CALLER)) {
        record(OP_rlClearColor, WORDS(color.r, color.g, color.b, color.a));
        record(OP_rlClearScreenBuffers, NULL);
    }
    REAL(ClearBackground)(color);
    leave();
    leave_raylib(outer);
}
