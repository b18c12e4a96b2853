/* Models: records meshes and their sidecars instead of the calls that draw them, so that a replay can draw them
 * either way. DrawModel and DrawMesh share an object file, so a model's DrawMesh calls are worked out here. */

#define MAX_OBJECTS 1024
#define MESH_WORDS 13
#define DIFFUSE_MAP 0

/* The numbers of live meshes and models, by the address of their vertices or meshes. When it is full, newcomers take
 * turns at one place. */
static struct {
    const void *addresses[MAX_OBJECTS];
    uint32_t numbers[MAX_OBJECTS];
    uint32_t count, last_number;
} objects;

/* The last matrix given to rlMultMatrixf, recorded or not: in DrawModel, the one that raylib worked out. */
static uint32_t last_transform[16];

static uint32_t find_object(const void *address)
{
    uint32_t at = 0;
    while (at < objects.count && objects.addresses[at] != address) at++;
    return at;
}

static uint32_t object_number(const void *address)
{
    uint32_t at = find_object(address);
    if (at == objects.count) {
        if (at == MAX_OBJECTS) at--;
        else objects.count++;
        objects.addresses[at] = address;
        objects.numbers[at] = ++objects.last_number;
    }
    return objects.numbers[at];
}

static void forget_object(const void *address)
{
    uint32_t at = find_object(address);
    if (at == objects.count) return;
    objects.count--;
    objects.addresses[at] = objects.addresses[objects.count];
    objects.numbers[at] = objects.numbers[objects.count];
}

static void send_mesh(const Mesh *mesh, uint32_t words[MESH_WORDS])
{
    uint64_t vertices = (uint32_t)mesh->vertexCount, triangles = (uint32_t)mesh->triangleCount;
    memset(words, 0, 4 * MESH_WORDS);
    words[0] = object_number(mesh->vertices);
    words[1] = (uint32_t)vertices;
    words[2] = (uint32_t)triangles;
    words[3] = send_data(mesh->vertices, vertices * 3 * sizeof(float));
    words[5] = send_data(mesh->texcoords, vertices * 2 * sizeof(float));
    words[7] = send_data(mesh->normals, vertices * 3 * sizeof(float));
    words[9] = send_data(mesh->colors, vertices * 4);
    words[11] = send_data(mesh->indices, triangles * 3 * sizeof(unsigned short));
}

static void record_upload(Op op, const Mesh *mesh)
{
    uint32_t words[MESH_WORDS];
    send_mesh(mesh, words);
    record(op, words);
}

static void record_mesh(const Mesh *mesh, const Material *material, Color tint)
{
    const MaterialMap *map = &material->maps[DIFFUSE_MAP];
    const uint32_t look[] = {texture_id(map->texture.id), map->color.r * tint.r / 255u, map->color.g * tint.g / 255u,
                             map->color.b * tint.b / 255u, map->color.a * tint.a / 255u};
    uint32_t words[MESH_WORDS + COUNT(look) + COUNT(last_transform)];
    if (session.waiting) { /* What the draw leaves behind. */
        record(OP_rlColor4ub, look + 1);
        record(OP_rlDisableTexture, NULL);
        return;
    }
    send_mesh(mesh, words);
    memcpy(words + MESH_WORDS, look, sizeof look);
    memcpy(words + MESH_WORDS + COUNT(look), last_transform, sizeof last_transform);
    record(OP_DrawMesh, words);
}

typedef enum { AS_SOLID, AS_WIRES, AS_POINTS } Style;

static void record_model(const Model *model, Color tint, Style style)
{
    if (style == AS_WIRES) record(OP_rlEnableWireMode, NULL);
    if (style == AS_POINTS) record(OP_rlEnablePointMode, NULL);
    if (style == AS_POINTS) record(OP_rlDisableBackfaceCulling, NULL);
    for (int i = 0; i < model->meshCount; i++) {
        record_mesh(&model->meshes[i], &model->materials[model->meshMaterial[i]], tint);
    }
    if (style == AS_POINTS) record(OP_rlEnableBackfaceCulling, NULL);
    if (style != AS_SOLID) record(OP_rlDisableWireMode, NULL);
}

/* The whole file that has the model's path and the extension .dcmesh, or 0 if there is none. */
static uint32_t send_sidecar(const char *model_path)
{
    char path[512];
    const char *dot = strrchr(model_path, '.');
    int stem = (int)(dot ? (size_t)(dot - model_path) : strlen(model_path));
    if ((size_t)snprintf(path, sizeof path, "%.*s.dcmesh", stem, model_path) >= sizeof path) return 0;
    FILE *file = fopen(path, "rb");
    if (!file) return 0;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint32_t data = 0;
    if (size >= 0 && (unsigned long)size <= MAX_DATA_BYTES && fseek(file, 0, SEEK_SET) == 0) {
        data = begin_data((uint32_t)size);
        for (size_t left = (size_t)size, wanted; left; left -= wanted) {
            uint8_t piece[512] = {0};
            wanted = MIN(left, sizeof piece);
            if (fread(piece, 1, wanted, file) != wanted) clearerr(file); /* The size is sent, so zeros fill it. */
            put(piece, wanted);
        }
        put_padding();
    }
    fclose(file);
    return data;
}

static void record_load(const Model *model, const char *path)
{
    uint32_t count = model->meshes && model->meshCount > 0 ? (uint32_t)model->meshCount : 0;
    for (uint32_t i = 0; i < count; i++) record_upload(OP_UploadMesh, &model->meshes[i]);
    uint32_t meshes = begin_data(4 * count);
    for (uint32_t i = 0; i < count; i++) put_word(object_number(model->meshes[i].vertices));
    record(OP_LoadModel, WORDS(object_number(model->meshes), send_text(path), count, meshes, 0, send_sidecar(path), 0));
}

WRAPPER(Model, LoadModel, (const char *path))
{
    Scope outer = enter_raylib(CALLER, "LoadModel", IN_RAYLIB);
    Model model = REAL(LoadModel)(path);
    if (enter(CALLER) && path) record_load(&model, path);
    leave();
    leave_raylib(outer);
    return model;
}

WRAPPER(void, UnloadModel, (Model model))
{
    if (enter(CALLER)) record(OP_UnloadModel, WORDS(object_number(model.meshes)));
    for (int i = 0; model.meshes && i < model.meshCount; i++) forget_object(model.meshes[i].vertices);
    forget_object(model.meshes);
    REAL(UnloadModel)(model);
    leave();
}

WRAPPER(void, UnloadMesh, (Mesh mesh))
{
    forget_object(mesh.vertices);
    REAL(UnloadMesh)(mesh);
}

WRAPPER(void, UploadMesh, (Mesh *mesh, _Bool dynamic))
{
    if (enter(CALLER)) record_upload(OP_UploadMesh, mesh);
    REAL(UploadMesh)(mesh, dynamic);
    leave();
}

WRAPPER(void, dcMeshUploadSafe, (Mesh *mesh, _Bool dynamic))
{
    if (enter(CALLER) && mesh) record_upload(OP_dcMeshUploadSafe, mesh);
    REAL(dcMeshUploadSafe)(mesh, dynamic);
    leave();
}

WRAPPER(void, dcMeshRecenterGeometry, (Model *model, float x, float y, float z))
{
    if (enter(CALLER) && model) {
        uint32_t number = object_number(model->meshes);
        record(OP_dcMeshRecenterGeometry, WORDS(number, float_word(x), float_word(y), float_word(z)));
    }
    REAL(dcMeshRecenterGeometry)(model, x, y, z);
    leave();
}

WRAPPER(void, DrawMesh, (Mesh mesh, Material material, Matrix transform))
{
    Scope outer = enter_raylib(CALLER, "DrawMesh", IN_RAYLIB);
    int recorded = enter(CALLER);
    REAL(DrawMesh)(mesh, material, transform);
    if (recorded) record_mesh(&mesh, &material, (Color){255, 255, 255, 255});
    leave();
    leave_raylib(outer);
}
