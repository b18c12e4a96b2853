/* Transport: takes the trace's bytes to a file, or to stdout as checked lines. A failure ends the recording only. */

#ifndef O_BINARY
#define O_BINARY 0
#endif

#define LINE_BYTES 72

static struct {
    enum { CLOSED, TO_FILE, TO_SERIAL } state;
    int file;
    uint32_t line_number;
} transport;

static void transport_close(void)
{
    if (transport.state == TO_FILE) close(transport.file);
    transport.state = CLOSED;
}

static void transport_fail(void)
{
    say("cannot write the trace (%s); the recording stops here", strerror(errno));
    transport_close();
}

static void transport_open_serial(void)
{
    transport.state = TO_SERIAL;
}

static void transport_open_file(const char *path)
{
#ifdef __linux__
    /* A new file instead of the old one emptied, so that a window which has the last run open keeps it. */
    struct stat old;
    if (lstat(path, &old) == 0 && S_ISREG(old.st_mode) && access(path, W_OK) == 0) unlink(path);
#endif
    transport.file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, 0666);
    if (transport.file < 0) {
        say("cannot create %s (%s), so nothing is recorded%s", path, strerror(errno),
            DCTRACE_CONSOLE ? "; without dcload, build with -DDCTRACE_SERIAL" : "");
        return;
    }
    transport.state = TO_FILE;
    say("recording to %s", path);
}

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t crc = 0xFFFFFFFF;
    while (size--) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static void encode_base64(char *text, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t taken = MIN(size - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < taken; i++) group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++) *text++ = i <= taken ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    *text = '\0';
}

/* A line holds its number, up to LINE_BYTES of the trace, and the CRC-32 of both. */
static int print_line(const uint8_t *bytes, size_t size)
{
    uint8_t line[4 + LINE_BYTES + 4];
    char text[(sizeof line + 2) / 3 * 4 + 1];
    memcpy(line, &transport.line_number, 4);
    memcpy(line + 4, bytes, size);
    uint32_t crc = checksum(line, 4 + size);
    memcpy(line + 4 + size, &crc, 4);
    encode_base64(text, line, 4 + size + 4);
    transport.line_number++;
    return printf("#DCT:%s;\n", text) < 0 ? -1 : (int)size;
}

static void transport_write(const uint8_t *bytes, size_t size)
{
    int games_errno = errno;
    while (size && transport.state != CLOSED) {
        long written = transport.state == TO_FILE ? (long)write(transport.file, bytes, size)
                                                  : print_line(bytes, MIN(size, LINE_BYTES));
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            transport_fail();
        }
    }
    if (transport.state == TO_SERIAL && fflush(stdout) != 0) transport_fail();
    errno = games_errno;
}
