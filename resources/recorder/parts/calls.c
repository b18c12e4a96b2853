/* Calls: collects opcodes and argument words as two columns, and writes them as blocks. */

/* How full the columns are. Assigning an earlier one takes back the calls since. */
typedef struct {
    uint32_t ops, words, calls;
    const void *site; /* Of the last call, or NULL at the start of a block. */
} Fill;

static struct {
    uint8_t ops[8192];
    uint32_t words[8192];
    Fill fill;
    uint32_t blocks, frames; /* Written so far. */
} columns;

/* The line of the game that is making calls now. */
static const void *current_site;

static void write_calls(uint32_t kind)
{
    Fill fill = columns.fill;
    if (!fill.calls) return;
    columns.fill = (Fill){0, 0, 0, NULL};
    columns.blocks++;
    begin_block(kind, 4 + padded(fill.ops) + 4 * fill.words, fill.calls);
    put_word(fill.ops);
    put(columns.ops, fill.ops);
    put_padding();
    put(columns.words, 4 * fill.words);
}

/* The last call is a swap. */
static void write_frame(void)
{
    write_calls(BLOCK_FRAME_END);
    drain();
    columns.frames++;
}

static void append(Op op, const uint32_t *words)
{
    uint32_t count = OPS[op].words;
    Fill *fill = &columns.fill;
    if (fill->ops + 2 > COUNT(columns.ops) || fill->words + count + 1 > COUNT(columns.words)) write_calls(BLOCK_CALLS);
    if (fill->site != current_site) {
        fill->site = current_site;
        columns.words[fill->words++] = send_site(current_site);
        columns.ops[fill->ops++] = OP_SITE;
    }
    for (uint32_t i = 0; i < count; i++) columns.words[fill->words + i] = words[i];
    fill->words += count;
    columns.ops[fill->ops++] = (uint8_t)op;
    fill->calls++;
}

/* The arguments of the last call, if it is an `op` from this site and is not yet written. */
static uint32_t *repeated_call(Op op)
{
    Fill fill = columns.fill;
    int repeated = fill.ops && columns.ops[fill.ops - 1] == op && fill.site == current_site;
    return repeated ? columns.words + fill.words - OPS[op].words : NULL;
}

static uint32_t float_word(float value)
{
    uint32_t word;
    memcpy(&word, &value, 4);
    return word;
}

/* The bits of an IEEE double. Under KOS's -m4-single-only a `double` is a float, and nothing wider exists. */
static uint64_t double_bits(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    if (sizeof value == 8) return bits;
    uint64_t sign = bits >> 31 << 63, exponent = bits >> 23 & 0xFF, fraction = (bits & 0x7FFFFF) << 29;
    if (exponent == 0) return sign; /* The SH4 treats denormals as zero. */
    return sign | (exponent == 0xFF ? 0x7FF : exponent - 127 + 1023) << 52 | fraction;
}

#define DOUBLE_WORDS(value) (uint32_t)double_bits(value), (uint32_t)(double_bits(value) >> 32)
#define WORDS(...) ((const uint32_t[]){__VA_ARGS__})
