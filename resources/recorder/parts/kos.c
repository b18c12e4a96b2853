/* GLdc's own calls, and the swaps that end a frame. */

#define GLDC_TEXTURES 1088

OPTIONAL(GLDC_VERSION, extern const char *GLDC_VERSION);

/* A desktop program may call both glKosSwapBuffers and its window's swap to end one frame. */
static void record_swap(int by_window)
{
    static int last_by_window = -1;
    int repeated = !session.frame_begun && last_by_window == !by_window;
    last_by_window = repeated ? -1 : by_window;
    if (repeated) return;
    if (session.frame == 0) check_first_frame();
    record(OP_glKosSwapBuffers, NULL);
    end_frame();
}

KOS_WRAPPER(void, glKosSwapBuffers, (void))
{
    if (enter(CALLER)) record_swap(0);
    if (HAS_KOS(glKosSwapBuffers)) REAL(glKosSwapBuffers)();
    leave();
}

KOS_WRAPPER(void, glKosInitConfig, (GLdcConfig *config))
{
    if (HAS_KOS(glKosInitConfig)) REAL(glKosInitConfig)(config);
    else *config = (GLdcConfig){DEFAULT_CONFIG};
}

/* Without GLdc a texture has no address, and its id stands for one. */
OPTIONAL_WRAPPER(void *, glKosTextureData, (unsigned texture))
{
    return HAS_REAL(glKosTextureData) ? REAL(glKosTextureData)(texture) : (void *)(uintptr_t)texture_id(texture);
}

static void describe_gldc(void)
{
    if (HAS_REAL(glKosTextureData)) put_fact("gldc=fork");
    else if (DCTRACE_CONSOLE || LINKED(GLDC_VERSION) != NULL) put_fact("gldc=stock");
}

/* The id of the texture whose memory this is, or 0. */
static uint32_t texture_at(const void *memory)
{
    if (!HAS_REAL(glKosTextureData)) return (uintptr_t)memory < MAX_TEXTURES ? (uint32_t)(uintptr_t)memory : 0;
    for (uint32_t id = 1; memory && id < MIN(texture_ids_used, GLDC_TEXTURES); id++) {
        if (driver_ids[id] && REAL(glKosTextureData)(driver_ids[id]) == memory) return id;
    }
    return 0;
}

static void note_pass_while_waiting(void)
{
    static int noted;
    if (!session.waiting || noted) return;
    noted = 1;
    put_fact("skipped_pass=1");
}
