/* Nesting: records each call once, at the outermost layer that the trace can hold.
 *
 * --wrap sees only calls from one object file to another, and raylib compiles rlgl into rcore.c. So the rl* calls of
 * BeginMode3D and its like show only as the GL calls that they make. Those are lifted back to rl* calls here, and the
 * ones by which the fork's batcher submits its vertices are dropped, since the vertices are already recorded. */

typedef enum { IN_GAME, IN_RAYLIB, IN_RCORE } Scope;

static Scope scope;         /* Whose code is making calls. */
static int call_depth;      /* Recorded calls under way. What they call in turn is not recorded. */
static uint64_t calls_seen; /* Apart from markers. */
static int gl_seen;         /* A call has reached its wrapper, besides GLdc's own. */
static int raylib_seen;     /* A raylib function has. */
static int raylib_bypassed; /* raylib has drawn with GL calls that no rl* wrapper stands for. */

static void describe_gldc(void);

static Op lift(Op op, const uint32_t *words)
{
    int enables = op == OP_glEnable;
    if (scope == IN_RCORE && (enables || op == OP_glDisable)) {
        if (words[0] == GL_DEPTH_TEST) return enables ? OP_rlEnableDepthTest : OP_rlDisableDepthTest;
        if (words[0] == GL_SCISSOR_TEST) return enables ? OP_rlEnableScissorTest : OP_rlDisableScissorTest;
    }
    return (Op)OPS[op].in_raylib;
}

static int is_batchers(Op op, const uint32_t *words)
{
    if (op == OP_glEnable || op == OP_glDisable) return words[0] == GL_TEXTURE_2D;
    return op == OP_glBindTexture || op == OP_glEnableClientState || op == OP_glDisableClientState;
}

/* A desktop program has no glKosInit, and a replay begins with one. */
static void announce_gl(Op first)
{
    describe_gldc();
    if (first != OP_glKosInit && first != OP_glKosInitEx) append(OP_glKosInit, NULL);
}

static void record(Op op, const uint32_t *words)
{
    if (scope == IN_RCORE && is_batchers(op, words)) return;
    if (scope == IN_RAYLIB && (op == OP_glBegin || op == OP_glEnd || op == OP_glDrawArrays)) raylib_bypassed = 1;
    if (scope != IN_GAME) op = lift(op, words);
    if (OPS[op].role != MARKER) {
        if (calls_seen++ == 0) announce_gl(op);
        if (!gl_seen) gl_seen = strncmp(CALL_LAYOUTS[op - 1], "glKos", 5) != 0;
        session.frame_begun = 1;
    }
    if (session.waiting) append_if_state(op, words);
    else append(op, words);
}

/* Every wrapper of a call that the trace holds is `if (enter(CALLER)) record(...); REAL(...); leave();`. */
static int enter(const void *caller)
{
    if (call_depth++) return 0;
    start();
    if (scope == IN_GAME) current_site = caller;
    return is_recording();
}

static void leave(void)
{
    call_depth--;
}

/* Whether a draw's data is worth reading. */
static int wants_draws(void)
{
    session.frame_begun = 1;
    return !session.waiting && scope != IN_RCORE;
}

static void record_label(const char *name)
{
    if (!session.waiting) record(OP_push, WORDS(send_text(name)));
}

/* Count a call that the trace cannot hold. */
static void record_unsupported(const char *name)
{
    if (session.waiting) return;
    uint32_t text = send_text(name), *last = repeated_call(OP_dcUnsupported);
    if (last && last[0] == text) last[1]++;
    else record(OP_dcUnsupported, WORDS(text, 1));
}

/* Only the raylib function that the game called gets a label. Returns what leave_raylib needs. */
static Scope enter_raylib(const void *caller, const char *name, Scope inner)
{
    Scope outer = scope;
    raylib_seen = 1;
    if (enter(caller) && outer == IN_GAME) record_label(name);
    leave();
    scope = inner;
    return outer;
}

static void leave_raylib(Scope outer)
{
    scope = outer;
    if (enter(current_site) && outer == IN_GAME) record(OP_pop, NULL);
    leave();
}

/* Record a call that rcore.c makes where no wrapper sees it. */
static void record_hidden(Op op, const uint32_t *words)
{
    if (enter(current_site)) record(op, words);
    leave();
}

__attribute__((noinline)) void dctrace_push(const char *name)
{
    if (enter(CALLER)) record_label(name ? name : "");
    leave();
}

__attribute__((noinline)) void dctrace_pop(void)
{
    if (enter(CALLER)) record(OP_pop, NULL);
    leave();
}
