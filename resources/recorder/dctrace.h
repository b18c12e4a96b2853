/* dctrace: records a game's graphics calls for dcinspect. A game needs this header only for what it declares.
 *
 * With -DDCTRACE_DISABLE the dctrace_* calls compile to nothing, for builds without dctrace.c. */
#ifndef DCTRACE_H
#define DCTRACE_H

#if defined(_arch_dreamcast) || defined(__DREAMCAST__)
#define DCTRACE_CONSOLE 1
#else
#define DCTRACE_CONSOLE 0
#endif

#if defined(__has_include) && !defined(DCTRACE_IMPLEMENTATION)
#if __has_include(<GL/glkos.h>)
#include <GL/glkos.h>
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if defined(DCTRACE_DISABLE) && !defined(DCTRACE_IMPLEMENTATION)
#define dctrace_push(name) ((void)0)
#define dctrace_pop() ((void)0)
#define dctrace_capture(frames) ((void)0)
#define dctrace_flush() ((void)0)
#else
/* Label the calls up to the matching dctrace_pop. Labels nest, and end with their frame. */
void dctrace_push(const char *name);
void dctrace_pop(void);

/* Make the next `frames` whole frames the trace, and then stop recording. */
void dctrace_capture(int frames);

/* Write the calls of the unfinished frame now, for example from an assertion handler. */
void dctrace_flush(void);
#endif

/* GLdc's own calls. Where the program has no GLdc, the recorder supplies ones that only record. */
#ifndef GL_NEARZ_CLIPPING_KOS
typedef struct {
    unsigned char autosort_enabled;
    unsigned char fsaa_enabled;
    unsigned int internal_palette_format;
    unsigned int initial_op_capacity;
    unsigned int initial_tr_capacity;
    unsigned int initial_pt_capacity;
    unsigned int initial_immediate_capacity;
    unsigned char texture_twiddle;
} GLdcConfig;

void glKosInit(void);
void glKosInitConfig(GLdcConfig *config);
void glKosInitEx(GLdcConfig *config);
void glKosShutdown(void);
void glKosSwapBuffers(void);
void glDefragmentTextureMemory_KOS(void);

/* @KOS_ENUMS@ */
#endif

/* Only the fork's GLdc has these. */
void *glKosTextureData(unsigned int texture);
void glKosFlushToTexture(void *target, unsigned int width, unsigned int height);
void glKosQueueFogTableLinear(float a, float r, float g, float b, float start, float end);
void glKosQueueFogTableFlat(float amount, float a, float r, float g, float b, float farDepth);

#ifdef __cplusplus
}
#endif

#endif
