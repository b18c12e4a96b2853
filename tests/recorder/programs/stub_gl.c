/* A GL that draws nothing. It counts its calls, and gives texture ids that GLdc would not. */
#include <stdio.h>

static unsigned calls;

#define CALL(name, ...) \
    void name(__VA_ARGS__) { calls++; }
#include <GL/gl.h>

void glGenTextures(int n, unsigned *textures)
{
    static unsigned last = 700;
    for (int i = 0; i < n; i++) textures[i] = last += 3;
}

__attribute__((destructor)) static void report(void)
{
    printf("GL got %u calls\n", calls);
}
