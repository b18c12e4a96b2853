/* The little C library that a console build of the recorder needs, on Linux's SH4 system calls.
 * Debian 12's own for the SH4 hangs before main. Compile with -O0 -ffreestanding. */
#include <stdarg.h>
#include <stddef.h>

enum { EXIT = 1, WRITE = 4, OPEN = 5, CLOSE = 6 };

static long system_call(long number, long first, long second, long third)
{
    register long r3 __asm__("r3") = number, r4 __asm__("r4") = first, r5 __asm__("r5") = second;
    register long r6 __asm__("r6") = third, r0 __asm__("r0");
    __asm__ volatile("trapa #31" : "=r"(r0) : "r"(r3), "r"(r4), "r"(r5), "r"(r6) : "memory");
    return r0;
}

int open(const char *path, int flags, int mode) { return system_call(OPEN, (long)path, flags, mode); }
long write(int file, const void *data, size_t size) { return system_call(WRITE, file, (long)data, size); }
int close(int file) { return system_call(CLOSE, file, 0, 0); }

size_t strlen(const char *text) { return *text ? 1 + strlen(text + 1) : 0; }

int strncmp(const char *a, const char *b, size_t count)
{
    while (count && *a && *a == *b) a++, b++, count--;
    return count ? *a - *b : 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, -1); }

void *memcpy(void *to, const void *from, size_t size)
{
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    while (size--) ((char *)to)[size] = byte;
    return to;
}

unsigned long strtoul(const char *text, char **end, int base)
{
    unsigned long number = 0;
    while (*text >= '0' && *text <= '9') number = number * base + *text++ - '0';
    if (end) *end = (char *)text;
    return number;
}

static char *print_number(char *out, unsigned long number)
{
    if (number >= 10) out = print_number(out, number / 10);
    *out = '0' + number % 10;
    return out + 1;
}

/* %s, and %d, %u and %lu of numbers that are not negative. */
int vsnprintf(char *text, size_t size, const char *format, va_list values)
{
    char *out = text;
    for (; *format; format++) {
        if (*format != '%') {
            *out++ = *format;
        } else if (*++format == 's') {
            for (const char *from = va_arg(values, char *); *from;) *out++ = *from++;
        } else {
            format += *format == 'l';
            out = print_number(out, va_arg(values, unsigned long));
        }
    }
    return out - text;
}

void *stdout = (void *)1, *stderr = (void *)2;

int vfprintf(void *file, const char *format, va_list values)
{
    char text[1024];
    return write((int)file, text, vsnprintf(text, sizeof text, format, values));
}

int printf(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    return vfprintf(stdout, format, values);
}

int fputs(const char *text, void *file) { return write((int)file, text, strlen(text)); }
int puts(const char *text) { return printf("%s\n", text); }
int atoi(const char *text) { return strtoul(text, NULL, 10); }
int fflush(void *file) { return 0; }
int atexit(void (*function)(void)) { return 0; }
char *getenv(const char *name) { return NULL; }
char *strerror(int number) { return "an error"; }
long time(long *now) { return 0; }
long clock(void) { return 0; }
int getpid(void) { return 1; }

int *__errno_location(void)
{
    static int number;
    return &number;
}

int main(int count, char **arguments);
void _start(void) { system_call(EXIT, main(1, NULL), 0, 0); }
