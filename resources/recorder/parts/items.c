/* Items: sends data, text and call sites once each, and gives the numbers by which calls refer to them.
 *
 * Only a 64-bit hash of each is remembered. What the caches have forgotten is sent again under a new number. */

#define MAX_DATA_BYTES (256u << 20)
#define CACHE_SETS 1024
#define CACHE_WAYS 4
#define SITE_CODE_BYTES 8

typedef struct {
    uint32_t low, high;
} Hash;

typedef struct {
    Hash hash;
    uint32_t number; /* From 1. */
} Sent;

/* Each set has its most recently used item first. */
typedef Sent Cache[CACHE_SETS][CACHE_WAYS];

/* Data has a cache of its own, so that vertices which change every frame cannot push the sites out. */
static Cache sent_data, sent_names;
static uint32_t data_count, text_count, site_count;

static uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

/* Two 32-bit lanes, because the SH4 has no 64-bit multiply. */
static Hash mix(Hash hash, uint32_t word)
{
    hash.low = rotate((hash.low ^ word) * 0x9E3779B1u, 15) * 0x85EBCA77u;
    hash.high = rotate((hash.high + word) * 0xC2B2AE3Du, 13) + hash.low;
    return hash;
}

static Hash hash_of(uint32_t kind, const uint8_t *bytes, uint32_t size)
{
    Hash hash = {size, kind};
    uint32_t word;
    if ((uintptr_t)bytes % 4 == 0) {
        for (; size >= 4; bytes += 4, size -= 4) {
            memcpy(&word, __builtin_assume_aligned(bytes, 4), 4);
            hash = mix(hash, word);
        }
    }
    /* The SH4 faults on an unaligned word, so the rest is read a byte at a time. */
    while (size) {
        word = 0;
        for (int shift = 0; shift < 32 && size; shift += 8, size--) word |= (uint32_t)*bytes++ << shift;
        hash = mix(hash, word);
    }
    return hash;
}

static uint32_t send_once(Cache cache, uint32_t *count, uint32_t kind, const void *data, uint32_t size)
{
    Sent item = {hash_of(kind, data, size), 0};
    Sent *set = cache[(item.hash.low >> 16) % CACHE_SETS];
    int way = 0;
    while (way < CACHE_WAYS && (set[way].hash.low != item.hash.low || set[way].hash.high != item.hash.high)) way++;
    if (way < CACHE_WAYS && set[way].number) {
        item.number = set[way].number;
    } else {
        way = CACHE_WAYS - 1;
        item.number = ++*count;
        put_item(kind, data, size);
    }
    for (; way > 0; way--) set[way] = set[way - 1];
    set[0] = item;
    return item.number;
}

/* The number of some bytes, or 0 for NULL. */
static uint32_t send_data(const void *data, uint64_t size)
{
    if (!data || size > MAX_DATA_BYTES) return 0;
    return send_once(sent_data, &data_count, BLOCK_DATA, data, (uint32_t)size);
}

/* Begin data that is made as it is sent. The caller puts `size` bytes, and pads them. */
static uint32_t begin_data(uint32_t size)
{
    begin_item(BLOCK_DATA, size);
    return ++data_count;
}

/* Text is numbered from 0. */
static uint32_t send_text(const char *text)
{
    return send_once(sent_names, &text_count, BLOCK_TEXT, text, (uint32_t)strlen(text)) - 1;
}

/* A site is a return address, as a distance from dctrace_flush, which is the same wherever the program is loaded.
 * The code before it lets the reader refuse the debug information of another build. */
static uint32_t send_site(const void *address)
{
    uint32_t site[1 + SITE_CODE_BYTES / 4] = {(uint32_t)((uintptr_t)address - (uintptr_t)dctrace_flush)};
    memcpy(site + 1, (const uint8_t *)address - SITE_CODE_BYTES, SITE_CODE_BYTES);
    return send_once(sent_names, &site_count, BLOCK_SITES, site, sizeof site);
}
