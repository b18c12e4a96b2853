/* Waiting: before the frames that are wanted, keeps only the calls that leave state behind.
 *
 * Draws are dropped, and with them what they do to state: textures rendered to, and materials under
 * GL_COLOR_MATERIAL. Most swaps are dropped too, so that a long wait replays quickly. */

#define MAX_JOINED_FRAMES 64

/* The frames that have ended since the last swap that was written. Queued fog needs its own frame's swap. */
static struct {
    uint32_t count;
    int queued_fog;
} joined_frames;

/* The last use of each call that sets a colour, normal, texture coordinate or rlgl's texture, oldest first. */
static struct {
    struct {
        Op op;
        int batched; /* Made between rlBegin and rlEnd, where the batcher keeps it from GL. */
        uint32_t words[4];
    } calls[2 * ATTRIBUTE_OPS];
    size_t count;
    int batching;
} held;

/* Where the columns stood at each open matrix push that only matrix edits have followed. */
static struct {
    Fill fills[32];
    size_t count;
    uint32_t block;
} pushes;

static void hold(Op op, const uint32_t *words)
{
    size_t at = 0;
    while (at < held.count && (held.calls[at].op != op || held.calls[at].batched != held.batching)) at++;
    if (at == held.count) held.count++;
    for (; at + 1 < held.count; at++) held.calls[at] = held.calls[at + 1];
    held.calls[at].op = op;
    held.calls[at].batched = held.batching;
    for (uint32_t i = 0; i < OPS[op].words; i++) held.calls[at].words[i] = words[i];
}

static void release_held(void)
{
    for (size_t at = 0; at < held.count; at++) {
        if (held.calls[at].batched) append(OP_rlBegin, WORDS(GL_QUADS));
        append(held.calls[at].op, held.calls[at].words);
        if (held.calls[at].batched) append(OP_rlEnd, NULL);
    }
    held.count = 0;
}

/* A push, some edits and the pop leave nothing behind, so the pop takes them all back. */
static void append_matrix_call(Op op, const uint32_t *words)
{
    if (pushes.block != columns.blocks) pushes.count = 0;
    pushes.block = columns.blocks;
    if (op == OP_glPushMatrix || op == OP_rlPushMatrix) {
        if (pushes.count == COUNT(pushes.fills)) pushes.count = 0;
        pushes.fills[pushes.count++] = columns.fill;
    } else if ((op == OP_glPopMatrix || op == OP_rlPopMatrix) && pushes.count) {
        columns.fill = pushes.fills[--pushes.count];
        return;
    }
    append(op, words);
}

static void append_state(Op op, const uint32_t *words)
{
    pushes.count = 0;
    release_held();
    append(op, words);
}

static void end_joined_frames(void)
{
    if (!joined_frames.count) return;
    joined_frames.count = 0;
    joined_frames.queued_fog = 0;
    append_state(OP_glKosSwapBuffers, NULL);
    write_frame();
}

static void append_if_state(Op op, const uint32_t *words)
{
    if (op == OP_glKosQueueFogTableLinear || op == OP_glKosQueueFogTableFlat) joined_frames.queued_fog = 1;
    if (op == OP_glKosSwapBuffers) {
        if (++joined_frames.count == MAX_JOINED_FRAMES || joined_frames.queued_fog) end_joined_frames();
        return;
    }
    switch (OPS[op].role) {
    case DRAW:
        if (op == OP_rlBegin || op == OP_rlEnd) held.batching = op == OP_rlBegin && words[0] != GL_LINES;
        break;
    case MARKER:
        break;
    case ATTRIBUTE:
        hold(op, words);
        break;
    case MATRIX:
        append_matrix_call(op, words);
        break;
    default:
        append_state(op, words);
    }
}
