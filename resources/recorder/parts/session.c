/* The session: starts and stops the recording, and decides which frames are in it. */

#ifndef DCTRACE_FILE
#define DCTRACE_FILE (DCTRACE_CONSOLE ? "/pc/game.dctrace" : "game.dctrace")
#endif
#ifndef DCTRACE_SERIAL
#define DCTRACE_SERIAL 0
#endif
#ifndef DCTRACE_FRAMES
#define DCTRACE_FRAMES all
#endif
#ifndef DCTRACE_CHORD
#define DCTRACE_CHORD (CONT_X | CONT_Y | CONT_DPAD_DOWN)
#endif
#ifndef DCTRACE_CHORD_FRAMES
#define DCTRACE_CHORD_FRAMES 3
#endif

#define SPELLING(tokens) #tokens
#define TEXT_OF(definition) SPELLING(definition)
#define NEVER UINT32_MAX

static struct {
    int started;
    int waiting;     /* For the first frame that is wanted. */
    int frame_begun; /* The game has made a call since the last swap. */
    uint32_t frame, first, stop;
} session = {.stop = NEVER};

static int is_recording(void)
{
    return transport.state != CLOSED;
}

void dctrace_flush(void)
{
    write_calls(BLOCK_CALLS);
    drain();
}

#if !DCTRACE_CONSOLE
static void flush_and_crash(int number)
{
    signal(number, SIG_DFL);
    dctrace_flush();
    raise(number);
}

static void handle_unless_handled(int number, void (*handler)(int))
{
#ifdef __linux__
    struct sigaction games;
    if (sigaction(number, NULL, &games) == 0 && games.sa_handler == SIG_DFL) signal(number, handler);
#else
    void (*games)(int) = signal(number, handler);
    if (games != SIG_DFL) signal(number, games);
#endif
}
#endif

static void watch_for_the_end(void)
{
    atexit(dctrace_flush);
#if !DCTRACE_CONSOLE
    static const int crashes[] = {SIGSEGV, SIGABRT, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT(crashes); i++) handle_unless_handled(crashes[i], flush_and_crash);
#endif
#if !DCTRACE_CONSOLE && defined(__linux__)
    handle_unless_handled(SIGBUS, flush_and_crash);
    handle_unless_handled(SIGXFSZ, SIG_IGN); /* Past a limit on file size, let the write fail and the game live. */
#endif
}

static const char *option(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* Read the number that `*text` begins with, if it does, and move past it. */
static uint32_t read_number(const char **text, uint32_t otherwise)
{
    char *end;
    if (**text < '0' || **text > '9') return otherwise;
    unsigned long number = strtoul(*text, &end, 10);
    *text = end;
    return (uint32_t)MIN(number, NEVER);
}

/* A definition may have come with its quotes. */
static int choose_frames(const char *text)
{
    text += *text == '"';
    if (strncmp(text, "all", 3) == 0) {
        text += 3;
    } else if (strncmp(text, "wait", 4) == 0) {
        text += 4;
        session.first = NEVER;
    } else {
        session.first = read_number(&text, 0);
        if (*text++ != ':') return 0;
        session.stop = read_number(&text, NEVER);
        if (session.stop <= session.first) return 0;
    }
    session.waiting = session.first > 0;
    return text[*text == '"'] == '\0';
}

static void describe_program(void)
{
    put_fact("anchor=%lu", (unsigned long)(uint32_t)(uintptr_t)dctrace_flush);
    if (session.waiting) put_fact("waiting=1");
#ifdef __linux__
    char path[1000];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length > 0) put_fact("program=%.*s", (int)length, path);
#endif
}

static void start(void)
{
    if (session.started) return;
    session.started = 1;
    const char *frames = option("DCTRACE_FRAMES", TEXT_OF(DCTRACE_FRAMES));
    if (!choose_frames(frames)) {
        say("DCTRACE_FRAMES must be all, wait or a range such as 100:110, not %s; nothing is recorded", frames);
        return;
    }
    if (strcmp(option("DCTRACE_SERIAL", TEXT_OF(DCTRACE_SERIAL)), "0") != 0) transport_open_serial();
    else transport_open_file(option("DCTRACE_FILE", DCTRACE_FILE));
    put_file_header();
    describe_program();
    drain();
    watch_for_the_end();
}

static void begin_frame(void)
{
    if (session.frame == session.first) {
        end_joined_frames();
        put_fact("first=%lu", (unsigned long)session.frame);
        put_fact("hidden=%lu", (unsigned long)columns.frames);
        session.waiting = 0;
    }
    if (session.frame == session.stop) {
        say("recorded frames %lu to %lu", (unsigned long)session.first, (unsigned long)session.stop - 1);
        transport_close();
    }
}

void dctrace_capture(int frames)
{
    start();
    if (frames <= 0 || !is_recording()) return;
    uint32_t next = session.frame + (uint32_t)session.frame_begun;
    int under_way = session.stop != NEVER && session.frame >= session.first;
    if (!under_way) session.first = next;
    if (!under_way || next + (uint32_t)frames > session.stop) session.stop = next + (uint32_t)frames;
    if (!session.frame_begun) begin_frame();
}

static void watch_for_the_chord(void)
{
#if DCTRACE_CONSOLE
    maple_device_t *controller = maple_enum_type(0, MAPLE_FUNC_CONTROLLER);
    const cont_state_t *state = controller ? maple_dev_status(controller) : NULL;
    if (state && (state->buttons & (DCTRACE_CHORD)) == (DCTRACE_CHORD)) dctrace_capture(DCTRACE_CHORD_FRAMES);
#endif
}

static void end_frame(void)
{
    if (!session.waiting) write_frame();
    session.frame++;
    session.frame_begun = 0;
    begin_frame();
    if (session.first == NEVER) watch_for_the_chord();
}
