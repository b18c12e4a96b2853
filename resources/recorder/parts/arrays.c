/* Client arrays: a pointer means nothing until a draw says how much of it is read, so each draw records the pointers
 * of its enabled arrays, with their data. */

/* A draw that starts further in than this, and than its own length, is recorded from vertex 0 of moved pointers.
 * Otherwise each strip of a large mesh would send all the strips before it again. */
#define MAX_SKIPPED_VERTICES 256
#define LOWEST_ADDRESS 0x10000 /* A pointer below this is an offset into a buffer object, which GLdc lacks. */

enum { POSITIONS, UVS, SECOND_UVS, NORMALS, COLORS, ARRAYS };

typedef struct {
    int enabled, size, stride;
    unsigned type;
    uintptr_t address;
} Array;

/* The bytes that a draw reads of one array. */
typedef struct {
    uintptr_t start, end;
} Span;

static Array arrays[ARRAYS];
static unsigned client_texture = GL_TEXTURE0;

static uint32_t type_bytes(unsigned type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE: return 1;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT: return 2;
    case GL_DOUBLE: return sizeof(double);
    default: return 4;
    }
}

static Array *array_named(unsigned name)
{
    switch (name) {
    case GL_VERTEX_ARRAY: return &arrays[POSITIONS];
    case GL_TEXTURE_COORD_ARRAY: return &arrays[client_texture == GL_TEXTURE0 ? UVS : SECOND_UVS];
    case GL_NORMAL_ARRAY: return &arrays[NORMALS];
    case GL_COLOR_ARRAY: return &arrays[COLORS];
    default: return NULL;
    }
}

static void enable_array(unsigned name, int enabled)
{
    Array *array = array_named(name);
    if (array) array->enabled = enabled;
}

static void point_array(unsigned name, int size, unsigned type, int stride, const void *pointer)
{
    Array *array = array_named(name);
    if (stride < 0 || (size != GL_BGRA && (size < 1 || size > 4))) return;
    *array = (Array){array->enabled, size, stride, type, (uintptr_t)pointer};
}

static Span span_of(const Array *array, uint32_t first, uint32_t count)
{
    uint32_t element = (array->size == GL_BGRA ? 4 : (uint32_t)array->size) * type_bytes(array->type);
    uint64_t stride = array->stride ? (uint32_t)array->stride : element;
    uint64_t size = count ? (count - 1) * stride + element : 0;
    if (!array->enabled || !array->address || size > MAX_DATA_BYTES) return (Span){0, 0};
    uintptr_t start = array->address + (uintptr_t)(first * stride);
    return (Span){start, start + (uintptr_t)size};
}

/* Interleaved arrays are sent as one piece of data: this widens `span` over all that overlap it. */
static Span joined(Span span, const Span spans[ARRAYS])
{
    for (int pass = 0; pass < ARRAYS; pass++) {
        for (const Span *other = spans; other < spans + ARRAYS; other++) {
            if (other->start >= span.end || other->end <= span.start) continue;
            if (other->start < span.start) span.start = other->start;
            if (other->end > span.end) span.end = other->end;
        }
    }
    return span;
}

static void record_pointer(int index, uint32_t data, uint32_t offset)
{
    static const Op ops[ARRAYS] = {OP_glVertexPointer, OP_glTexCoordPointer, OP_glTexCoordPointer, OP_glNormalPointer,
                                   OP_glColorPointer};
    const Array *array = &arrays[index];
    const uint32_t words[] = {(uint32_t)array->size, array->type, (uint32_t)array->stride, data, offset};
    int other_unit = (index == UVS || index == SECOND_UVS) && array != array_named(GL_TEXTURE_COORD_ARRAY);
    if (other_unit) record(OP_glClientActiveTextureARB, WORDS(GL_TEXTURE0 + (index == SECOND_UVS)));
    record(ops[index], words + (index == NORMALS)); /* glNormalPointer has no size. */
    if (other_unit) record(OP_glClientActiveTextureARB, WORDS(client_texture));
}

/* Record the enabled arrays as `count` vertices that begin at vertex `first`. */
static void record_arrays(uint32_t first, uint32_t count)
{
    Span spans[ARRAYS], sent = {0, 0};
    uint32_t data = 0;
    for (int index = 0; index < ARRAYS; index++) spans[index] = span_of(&arrays[index], first, count);
    for (int index = 0; index < ARRAYS; index++) {
        if (!arrays[index].enabled || !arrays[index].size) continue;
        Span whole = joined(spans[index], spans);
        if (whole.start != sent.start || whole.end != sent.end) {
            data = send_data((const void *)whole.start, whole.end - whole.start);
            sent = whole;
        }
        record_pointer(index, data, (uint32_t)(spans[index].start - whole.start));
    }
}

/* Without a vertex array nothing is read. An array at a buffer object's offset cannot be. */
static int arrays_are_readable(void)
{
    if (!arrays[POSITIONS].enabled) return 0;
    for (const Array *array = arrays; array < arrays + ARRAYS; array++) {
        int is_offset = array->address < LOWEST_ADDRESS && (array->address || array == &arrays[POSITIONS]);
        if (array->enabled && array->size && is_offset) {
            record_unsupported("a draw from a buffer object");
            return 0;
        }
    }
    return 1;
}

/* Record the arrays of a glDrawArrays, and return the `first` that fits them. */
static uint32_t record_arrays_from(int first, int count)
{
    if (first < 0 || count < 0 || !arrays_are_readable()) return (uint32_t)first;
    uint32_t skipped = first > MAX_SKIPPED_VERTICES && first > count ? (uint32_t)first : 0;
    record_arrays(skipped, count ? (uint32_t)first - skipped + (uint32_t)count : 0);
    return (uint32_t)first - skipped;
}

/* Record the arrays of a glDrawElements, and return the number of its indices' data. */
static uint32_t record_arrays_indexed(int count, unsigned type, const void *indices)
{
    if (count < 0 || !arrays_are_readable() || (uintptr_t)indices < LOWEST_ADDRESS) return 0;
    uint32_t width = MIN(type_bytes(type), 4), vertices = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        const uint8_t *bytes = (const uint8_t *)indices + i * width;
        uint32_t index = 0;
        for (uint32_t byte = 0; byte < width; byte++) index |= (uint32_t)bytes[byte] << 8 * byte;
        if (index >= vertices && index != UINT32_MAX) vertices = index + 1;
    }
    record_arrays(0, vertices);
    return send_data(indices, (uint64_t)count * width);
}

WRAPPER(void, glVertexPointer, (int size, unsigned type, int stride, const void *pointer))
{
    point_array(GL_VERTEX_ARRAY, size, type, stride, pointer);
    REAL(glVertexPointer)(size, type, stride, pointer);
}

WRAPPER(void, glTexCoordPointer, (int size, unsigned type, int stride, const void *pointer))
{
    point_array(GL_TEXTURE_COORD_ARRAY, size, type, stride, pointer);
    REAL(glTexCoordPointer)(size, type, stride, pointer);
}

WRAPPER(void, glColorPointer, (int size, unsigned type, int stride, const void *pointer))
{
    point_array(GL_COLOR_ARRAY, size, type, stride, pointer);
    REAL(glColorPointer)(size, type, stride, pointer);
}

WRAPPER(void, glNormalPointer, (unsigned type, int stride, const void *pointer))
{
    point_array(GL_NORMAL_ARRAY, 3, type, stride, pointer);
    REAL(glNormalPointer)(type, stride, pointer);
}

WRAPPER(void, glDrawArrays, (unsigned mode, int first, int count))
{
    if (enter(CALLER) && wants_draws())
        record(OP_glDrawArrays, WORDS(mode, record_arrays_from(first, count), (uint32_t)count));
    REAL(glDrawArrays)(mode, first, count);
    leave();
}

WRAPPER(void, glDrawElements, (unsigned mode, int count, unsigned type, const void *indices))
{
    if (enter(CALLER) && wants_draws())
        record(OP_glDrawElements, WORDS(mode, (uint32_t)count, type, record_arrays_indexed(count, type, indices), 0));
    REAL(glDrawElements)(mode, count, type, indices);
    leave();
}

WRAPPER(void, rlDrawVertexArray, (int offset, int count))
{
    if (enter(CALLER) && wants_draws())
        record(OP_rlDrawVertexArray, WORDS(record_arrays_from(offset, count), (uint32_t)count));
    REAL(rlDrawVertexArray)(offset, count);
    leave();
}

WRAPPER(void, rlDrawVertexArrayElements, (int offset, int count, const void *buffer))
{
    if (enter(CALLER) && wants_draws()) {
        uint32_t data = record_arrays_indexed((offset > 0 ? offset : 0) + count, GL_UNSIGNED_SHORT, buffer);
        record(OP_rlDrawVertexArrayElements, WORDS((uint32_t)offset, (uint32_t)count, data, 0));
    }
    REAL(rlDrawVertexArrayElements)(offset, count, buffer);
    leave();
}
