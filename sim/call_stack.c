#include "sim/call_stack.h"

#include <sys/mman.h>

enum { MARGIN = 1 << 16, FRAME_BYTES = MAX_FRAMES * sizeof(Frame) };
enum { MAPPING_BYTES = MARGIN + FRAME_BYTES + MARGIN };

void call_stack_init(CallStack *stack, Arena *arena) {
    uint8_t *mapping = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, MARGIN, PROT_NONE) != 0) {
        arena_exhausted(arena);
    }
    Frame *limit = (Frame *)(mapping + MARGIN);
    *stack = (CallStack){.top = limit + MAX_FRAMES, .base = limit + MAX_FRAMES, .limit = limit};
}

void call_stack_free(CallStack *stack) {
    if (stack->limit) {
        munmap((uint8_t *)stack->limit - MARGIN, MAPPING_BYTES);
    }
    *stack = (CallStack){0};
}

void call_stack_make_room(CallStack *stack) {
    // Few, because a loop that uses jal as a jump copies these again and again.
    enum { NEWEST = MAX_FRAMES / 16 };
    Frame *top = stack->base - OUTERMOST_FRAMES - NEWEST;
    memmove(top, stack->top, NEWEST * sizeof(Frame));
    stack->forgotten += (uint64_t)(top - stack->top);
    stack->top = top;
}

void call_stack_unwind(CallStack *stack, uint32_t target) {
    const uint32_t count = (uint32_t)min_u64(call_stack_count(stack), RETURN_SEARCH);
    for (uint32_t i = 0; i < count; i++) {
        if (stack->top[i].return_address == target) {
            stack->top += i + 1;
            return;
        }
    }
}
