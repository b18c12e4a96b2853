/* dctrace: records a game's graphics calls for dcinspect. Written by `dcinspect recorder init`.
 *
 *     cc -g game.c DIR/dctrace.c -IDIR -Wl,@DIR/dctrace.ldflags <the game's libraries>
 *
 * Each option is an environment variable, or a -D definition where there is no environment:
 *
 *     DCTRACE_FILE     The trace's path; as a definition, a C string.
 *     DCTRACE_SERIAL   1 prints the trace as lines on stdout, which is a console's serial port.
 *     DCTRACE_FRAMES   all; A:B for the frames from A up to B; or wait, for dctrace_capture or the chord.
 *
 * and, as definitions only, DCTRACE_CHORD (a mask of CONT_* buttons) and DCTRACE_CHORD_FRAMES.
 *
 * The recorder allocates nothing, and expects all graphics calls to come from one thread. */

#if defined(__linux__) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DCTRACE_IMPLEMENTATION
#include "dctrace.h"

#if DCTRACE_CONSOLE
#include <dc/maple.h>
#include <dc/maple/controller.h>
#endif

#if defined(__cplusplus)
#error "dctrace.c is C: compile it with the C compiler, and link its object file into a C++ game"
#elif defined(__APPLE__)
#error "dctrace needs a linker with --wrap, which Apple's lacks: build with KOS's toolchain, or on Linux"
#elif defined(_WIN32) && !defined(_WIN64)
#error "dctrace cannot wrap the decorated names of 32-bit Windows: build with a 64-bit MinGW"
#elif __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "dctrace needs a little-endian target"
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CALLER __builtin_return_address(0)

static void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("dctrace: ", stderr);
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
    va_end(values);
}

/* WRAPPER(type, name, (parameters)) begins the function that the linker puts in the place of `name`, and REAL(name)
 * is the library's own. A program may lack the library of any wrapper that it does not call, and must still link.
 * OPTIONAL_WRAPPER is for a function that may be missing even when it is called: test HAS_REAL(name) first.
 * OPTIONAL declares any other such symbol, and LINKED(name) is its address or NULL. */
#ifdef _WIN32

/* The linker keeps every function here, so the reference is a weak alias: it draws the function out of an archive,
 * and is NULL if no library has it. The alias is made where it is used, since -flto splits a file into several. */
#define OPTIONAL(name, declaration)                                            \
    __attribute__((noipa)) static uintptr_t address_of_##name(void)            \
    {                                                                          \
        uintptr_t address;                                                     \
        __asm__(".weak dctrace_" #name "\n.set dctrace_" #name ", " #name "\n" \
                "movabs $dctrace_" #name ", %0" : "=r"(address));              \
        return address;                                                        \
    }                                                                          \
    declaration
#define LINKED(name) ((__typeof__(&name))address_of_##name())

/* Programs call a DLL's functions through __imp_ pointers, which are wrapped too. */
#define WRAPPER(type, name, parameters)                                          \
    OPTIONAL(__real_##name, type __real_##name parameters);                      \
    type __wrap_##name parameters;                                               \
    __attribute__((used)) type(*__wrap___imp_##name) parameters = __wrap_##name; \
    __attribute__((used, noinline)) type __wrap_##name parameters
#define OPTIONAL_WRAPPER WRAPPER
#define REAL(name) (require(HAS_REAL(name), #name), LINKED(__real_##name))

static void require(int linked, const char *name)
{
    if (!linked) {
        say("the program calls %s, and no library on its link line has it", name);
        exit(EXIT_FAILURE);
    }
}

#else

#define OPTIONAL(name, declaration) __attribute__((weak)) declaration
#define LINKED(name) (&name)

/* A weak reference would not draw the function out of an archive. So it is strong, and --gc-sections drops it along
 * with the wrapper's section when nothing calls that. */
#define WRAPPER(type, name, parameters) \
    type __real_##name parameters;      \
    type __wrap_##name parameters;      \
    __attribute__((used, noinline, visibility("hidden"), section(".text.dctrace." #name))) type __wrap_##name parameters
#define OPTIONAL_WRAPPER(type, name, parameters)            \
    OPTIONAL(__real_##name, type __real_##name parameters); \
    WRAPPER(type, name, parameters)
#define REAL(name) __real_##name

#endif

#define HAS_REAL(name) (LINKED(__real_##name) != NULL)

/* GLdc's own calls are always there on a console. Elsewhere they may only be recorded. */
#if DCTRACE_CONSOLE
#define KOS_WRAPPER WRAPPER
#define HAS_KOS(name) 1
#else
#define KOS_WRAPPER OPTIONAL_WRAPPER
#define HAS_KOS HAS_REAL
#endif
