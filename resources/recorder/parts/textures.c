/* Textures: sends their texels, and turns a desktop driver's ids into those that GLdc would have given. */

#define MAX_TEXTURES 4096
#define GL_UNSIGNED_BYTE_3_3_2 0x8032
#define GL_UNSIGNED_INT_8_8_8_8 0x8035

/* The driver's id for each of GLdc's, or 0 where that is free. GLdc gives out the lowest free id, from 1. */
static unsigned driver_ids[MAX_TEXTURES];
static uint32_t texture_ids_used = 1;

static int loading_default_font;

static uint32_t find_texture(unsigned driver_id)
{
    uint32_t id = 1;
    while (id < texture_ids_used && driver_ids[id] != driver_id) id++;
    return id;
}

static uint32_t texture_id(unsigned driver_id)
{
    if (driver_id == 0 || (driver_id < MAX_TEXTURES && driver_ids[driver_id] == driver_id)) return driver_id;
    uint32_t id = find_texture(driver_id);
    if (id < texture_ids_used) return id;
    /* It was never generated, and must not pass for a texture that was. */
    return driver_id < MAX_TEXTURES && driver_ids[driver_id] ? MAX_TEXTURES + driver_id : driver_id;
}

static uint32_t add_texture(unsigned driver_id)
{
    uint32_t id = find_texture(0);
    if (id == MAX_TEXTURES) return driver_id;
    if (id == texture_ids_used) texture_ids_used++;
    driver_ids[id] = driver_id;
    return id;
}

static uint32_t remove_texture(unsigned driver_id)
{
    uint32_t id = texture_id(driver_id);
    if (id < MAX_TEXTURES) driver_ids[id] = 0;
    return id;
}

static void record_texture_ids(Op op, int n, const unsigned *textures, uint32_t (*change)(unsigned))
{
    uint32_t count = n > 0 && textures ? (uint32_t)n : 0, data = begin_data(4 * count);
    for (uint32_t i = 0; i < count; i++) put_word(change(textures[i]));
    record(op, WORDS((uint32_t)n, data, 0));
}

WRAPPER(void, glGenTextures, (int n, unsigned *textures))
{
    int recorded = enter(CALLER);
    REAL(glGenTextures)(n, textures);
    if (recorded) record_texture_ids(OP_glGenTextures, n, textures, add_texture);
    leave();
}

WRAPPER(void, glDeleteTextures, (int n, const unsigned *textures))
{
    if (enter(CALLER)) record_texture_ids(OP_glDeleteTextures, n, textures, remove_texture);
    REAL(glDeleteTextures)(n, textures);
    leave();
}

static uint32_t texel_bits(unsigned format, unsigned type)
{
    if (type == GL_UNSIGNED_INT_8_8_8_8 || type == GL_UNSIGNED_INT_8_8_8_8_REV) return 32;
    if (type == GL_UNSIGNED_BYTE_3_3_2) return 8;
    if (type < GL_BYTE || type > GL_FLOAT) return 16; /* Every other packed type. */
    uint32_t bits = 8 * type_bytes(type);
    switch (format) {
    case GL_COLOR_INDEX4_EXT:
    case GL_COLOR_INDEX4_TWID_KOS: return 4;
    case GL_LUMINANCE_ALPHA: return 2 * bits;
    case GL_RGB:
    case GL_BGR: return 3 * bits;
    case GL_RGBA:
    case GL_BGRA: return 4 * bits;
    default: return bits;
    }
}

/* Rows are tight, because GLdc ignores glPixelStorei. */
static uint32_t send_image(const void *data, int width, int height, unsigned format, unsigned type)
{
    if (width < 0 || height < 0 || width > 0xFFFF || height > 0xFFFF) return 0;
    return send_data(data, (uint64_t)width * (uint64_t)height * texel_bits(format, type) / 8);
}

static uint32_t send_gray_alpha_as_rgba(const uint8_t *texels, uint32_t count)
{
    uint32_t data = begin_data(4 * count);
    for (; count; count--, texels += 2) put_word(texels[0] * 0x010101u | (uint32_t)texels[1] << 24);
    return data;
}

/* A desktop raylib's default font, which also textures every shape, is in a format that GLdc rejects. raylib's
 * Dreamcast port uploads it as RGBA, and so it is recorded. */
WRAPPER(void, glTexImage2D, (unsigned target, int level, unsigned internalFormat, int width, int height, int border,
                             unsigned format, unsigned type, const void *data))
{
    if (enter(CALLER)) {
        int widen = loading_default_font && !DCTRACE_CONSOLE && format == GL_LUMINANCE_ALPHA && data;
        uint32_t texels = widen ? send_gray_alpha_as_rgba(data, (uint32_t)(width * height))
                                : send_image(data, width, height, format, type);
        record(OP_glTexImage2D, WORDS(target, (uint32_t)level, widen ? GL_RGBA : internalFormat, (uint32_t)width,
                                      (uint32_t)height, (uint32_t)border, widen ? GL_RGBA : format, type, texels, 0));
    }
    REAL(glTexImage2D)(target, level, internalFormat, width, height, border, format, type, data);
    leave();
}
