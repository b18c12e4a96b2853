/* What a console has besides GL: stock GLdc's own calls, and a controller whose buttons are all held in frame 4. */
#include <dc/maple.h>
#include <dc/maple/controller.h>
#include <stdio.h>

static int swaps;

int pvr_prim(const void *data, size_t size) { return 0; }
void glKosInit(void) { puts("\nWelcome to GLdc! Git revision: stub"); }
void glKosSwapBuffers(void) { swaps++; }
maple_device_t *maple_enum_type(int n, unsigned function) { return (maple_device_t *)&swaps; }

void *maple_dev_status(maple_device_t *device)
{
    static cont_state_t state;
    state.buttons = swaps == 4 ? 0xFFFF : CONT_X;
    return &state;
}
