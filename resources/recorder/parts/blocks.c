/* Blocks: lays out the file. A block is its kind, the bytes that follow, and how many calls or items those hold. */

enum { KIND_WORD, SIZE_WORD, COUNT_WORD, BLOCK_HEADER_WORDS };

static struct {
    uint32_t words[8192];
    size_t used;     /* In bytes. */
    uint32_t *items; /* The header of the last block, while it is in the buffer and can take more items. */
} output;

static void drain(void)
{
    transport_write((const uint8_t *)output.words, output.used);
    output.used = 0;
    output.items = NULL;
}

static void put(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    while (size) {
        size_t taken = MIN(size, sizeof output.words - output.used);
        memcpy((uint8_t *)output.words + output.used, bytes, taken);
        output.used += taken;
        bytes += taken;
        size -= taken;
        if (output.used == sizeof output.words) drain();
    }
}

static void put_word(uint32_t word)
{
    put(&word, 4);
}

static uint32_t padded(uint32_t size)
{
    return (size + 3) & ~3u;
}

static void put_padding(void)
{
    put("\0\0\0", -output.used & 3);
}

static void begin_block(uint32_t kind, uint32_t size, uint32_t count)
{
    const uint32_t header[BLOCK_HEADER_WORDS] = {kind, size, count};
    output.items = NULL;
    put(header, sizeof header);
}

/* An item is its size and its bytes, which the caller goes on to put and pad. Items of a kind share a block. */
static void begin_item(uint32_t kind, uint32_t size)
{
    if (!output.items || output.items[KIND_WORD] != kind) {
        if (sizeof output.words - output.used <= 4 * BLOCK_HEADER_WORDS) drain();
        begin_block(kind, 0, 0);
        output.items = output.words + output.used / 4 - BLOCK_HEADER_WORDS;
    }
    output.items[SIZE_WORD] += 4 + padded(size);
    output.items[COUNT_WORD]++;
    put_word(size);
}

static void put_item(uint32_t kind, const void *data, uint32_t size)
{
    begin_item(kind, size);
    put(data, size);
    put_padding();
}

/* Tell the reader something about the program or the recording, as name=value. */
static void put_fact(const char *format, ...)
{
    char text[1024];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (length > 0) put_item(BLOCK_FACT, text, MIN((uint32_t)length, sizeof text - 1));
}

static void put_file_header(void)
{
    put(FILE_MAGIC, sizeof FILE_MAGIC - 1);
    put_word(FILE_VERSION);
    /* By this a reader sees that its file now holds another run. */
    put_word((uint32_t)time(NULL) * 2654435761u ^ (uint32_t)clock() ^ (uint32_t)getpid() << 16);
    for (size_t i = 0; i < COUNT(CALL_LAYOUTS); i++) put_item(BLOCK_NAMES, CALL_LAYOUTS[i], strlen(CALL_LAYOUTS[i]));
}
