// A stack machine dispatched by a switch, counting the steps of Collatz sequences.
#include "bench.h"

enum { PUSH, LOAD, STORE, ADD, SUB, MUL, AND, HALVE, JUMP, JUMP_IF_ZERO, HALT };
enum { N, STEPS };

// clang-format off
uint8_t program[] = {
    /*  0 */ LOAD, N, PUSH, 1, SUB, JUMP_IF_ZERO, 40,
    /*  7 */ LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS,
    /* 14 */ LOAD, N, PUSH, 1, AND, JUMP_IF_ZERO, 33,
    /* 21 */ LOAD, N, PUSH, 3, MUL, PUSH, 1, ADD, STORE, N, JUMP, 0,
    /* 33 */ LOAD, N, HALVE, STORE, N, JUMP, 0,
    /* 40 */ HALT,
};
// clang-format on

static uint32_t execute(uint32_t n) {
    uint32_t variables[2] = {n, 0};
    uint32_t stack[8];
    uint32_t *top = stack;
    for (const uint8_t *pc = program;;) {
        switch (*pc++) {
        case PUSH: *++top = *pc++; break;
        case LOAD: *++top = variables[*pc++]; break;
        case STORE: variables[*pc++] = *top--; break;
        case ADD: top--, *top += top[1]; break;
        case SUB: top--, *top -= top[1]; break;
        case MUL: top--, *top *= top[1]; break;
        case AND: top--, *top &= top[1]; break;
        case HALVE: *top >>= 1; break;
        case JUMP: pc = program + *pc; break;
        case JUMP_IF_ZERO: pc = *top-- ? pc + 1 : program + *pc; break;
        default: return variables[STEPS];
        }
    }
}

int main(void) {
    uint32_t total = 0;
    for (uint32_t n = 1; n < 11000 * SCALE; n++) {
        total += execute(n);
    }
    put_number(total);
    return 0;
}
