/* Checks: says so when the build keeps calls from the wrappers, and notes what a replay cannot work out. */

#define SH4ZAM_ALIGNMENT 8 /* Its aligned loaders move two floats at a time. */
#define MAX_MISALIGNED 16

OPTIONAL(rlGetVersion, int rlGetVersion(void));

static uint32_t gl_begins;             /* Recorded or not. */
static int window_seen, drawing_begun; /* InitWindow and BeginDrawing have reached their wrappers. */

/* Stock rlgl answers rlBegin with glBegin, and the fork's batcher keeps quads and triangles to itself. */
static void detect_batcher(unsigned mode, uint32_t gl_begins_before)
{
    static int known;
    if (known || (mode != GL_QUADS && mode != GL_TRIANGLES)) return;
    known = 1;
    put_fact("batcher=%d", gl_begins == gl_begins_before);
}

WRAPPER(void, rlBegin, (unsigned mode))
{
    uint32_t before = gl_begins;
    if (enter(CALLER)) record(OP_rlBegin, WORDS(mode));
    REAL(rlBegin)(mode);
    detect_batcher(mode, before);
    leave();
}

static void check_matrix(const float *matrix)
{
    static const void *sites[MAX_MISALIGNED];
    static size_t count;
    if ((uintptr_t)matrix % SH4ZAM_ALIGNMENT == 0 || count == MAX_MISALIGNED) return;
    for (size_t i = 0; i < count; i++) {
        if (sites[i] == current_site) return;
    }
    sites[count++] = current_site;
    put_fact("misaligned=%lu %lu", (unsigned long)send_site(current_site), (unsigned long)(uint32_t)(uintptr_t)matrix);
}

static void check_first_frame(void)
{
    if (!gl_seen) {
        say("no GL call of the first frame reached the recorder. If the program made some, link it with -fno-lto");
    } else if (LINKED(rlGetVersion) != NULL && !raylib_seen) {
        say("raylib is linked, but only GL calls reach the recorder. If the program uses raylib, link with -fno-lto");
        put_fact("raylib_unseen=1");
    } else if (raylib_seen && (raylib_bypassed || !window_seen || (scope == IN_GAME && !drawing_begun))) {
        say("some of raylib's calls seem to bypass the recorder, so the trace may be wrong. Link with -fno-lto");
        put_fact("bypassed=1");
    }
}

static void check_that_calls_came(void)
{
    if (!calls_seen && (is_recording() || !session.started)) {
        say("no graphics call reached the recorder. If the program made some, link it with -fno-lto");
    }
}

/* Link-time optimisation binds a call straight to a library that it also covers. A console's game may never exit to
 * be told that no call came, so there it is told at once. */
#if DCTRACE_CONSOLE
void __wrap_glKosSwapBuffers(void);
#endif

__attribute__((constructor)) static void check_wrapping(void)
{
    atexit(check_that_calls_came);
#if DCTRACE_CONSOLE
    void (*volatile called)(void) = glKosSwapBuffers, (*volatile wrapper)(void) = __wrap_glKosSwapBuffers;
    if (called != wrapper) {
        say("link-time optimisation has bypassed the wrappers, so nothing is recorded. Link with -fno-lto");
        session.started = 1;
    }
#endif
}
