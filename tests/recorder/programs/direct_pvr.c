#include <stddef.h>

#include "dctrace.h"

int pvr_prim(const void *data, size_t size);

int main(void)
{
    static const char vertex[32];
    for (int i = 0; i < 12; i++) pvr_prim(vertex, sizeof vertex);
    glKosSwapBuffers();
    return 0;
}
