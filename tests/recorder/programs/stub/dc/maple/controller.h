#define CONT_DPAD_DOWN (1 << 5)
#define CONT_Y (1 << 9)
#define CONT_X (1 << 10)
typedef struct {
    unsigned buttons;
} cont_state_t;
