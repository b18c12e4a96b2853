/* As much of KOS's controller interface as the recorder uses. */
#define MAPLE_FUNC_CONTROLLER 0x01000000
typedef struct maple_device maple_device_t;
maple_device_t *maple_enum_type(int n, unsigned function);
void *maple_dev_status(maple_device_t *device);
