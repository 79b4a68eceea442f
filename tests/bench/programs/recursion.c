// Calls and returns: Fibonacci, Takeuchi's function and the queens.
#include "bench.h"

static uint32_t fib(uint32_t n) {
    return n < 2 ? 1 : fib(n - 1) + fib(n - 2);
}

static int tak(int x, int y, int z) {
    return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

static uint32_t queens(uint32_t all, uint32_t columns, uint32_t left, uint32_t right) {
    uint32_t count = columns == all;
    for (uint32_t open = all & ~(columns | left | right); open; open &= open - 1) {
        const uint32_t square = open & -open;
        count += queens(all, columns | square, (left | square) << 1, (right | square) >> 1);
    }
    return count;
}

int main(void) {
    for (int round = 0; round < 2 * SCALE; round++) {
        put_number(fib(32 + round % 2));
        put_number(tak(24 + round % 2, 16, 8));
        put_number(queens((1U << (10 + round % 2)) - 1, 0, 0, 0));
    }
    return 0;
}
