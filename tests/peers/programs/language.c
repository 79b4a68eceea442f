// What a compiler needs help with: setjmp, TLS, constructors, weak symbols, jump tables, variable
// arguments, packed structures and atomics. It prints the same on any machine.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local int shared_count = 40;
static _Thread_local short private_counts[5];
extern int absent(void) __attribute__((weak));
int common_table[20000] __attribute__((common));
static const char *const names[] = {"zero", "one", "tab\tand \"quotes\"", "caf\xc3\xa9"};
static jmp_buf escape;

typedef struct __attribute__((packed)) {
    char tag;
    int value;
    unsigned small : 3, large : 20;
} Packed;

typedef struct {
    double x;
    int rest[9];
} Large;

__attribute__((constructor(200))) static void second(void) {
    puts("second");
}

__attribute__((constructor(101))) static void first(void) {
    puts("first");
}

__attribute__((destructor)) static void last(void) {
    puts("last");
}

static void at_exit(void) {
    printf("leaving with %d\n", shared_count);
}

__attribute__((noinline)) static void descend(int depth) {
    volatile char frame[depth + 1];
    frame[depth] = (char)depth;
    private_counts[depth % 5] += frame[depth];
    if (depth < 50) {
        descend(depth + 1);
    }
    longjmp(escape, depth);
}

__attribute__((noinline)) double total(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    while (count--) {
        sum += va_arg(arguments, int);
        sum *= va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

__attribute__((noinline)) int choose(int kind, int x) {
    switch (kind) {
    case 0: return x + shared_count++;
    case 1: return x / (kind + shared_count);
    case 2: return (signed char)(x * 37);
    case 3: return puts(names[x % 4]) > 0;
    case 4: return common_table[19999 - x] += x;
    case 5: return (int)((unsigned)x >> 3 | (unsigned)x << 29);
    case 6: return x % 7;
    default: return -1;
    }
}

__attribute__((noinline)) Large change(Large large, Packed *packed) {
    packed->value += large.rest[8];
    packed->large = packed->value * 999 + packed->small;
    large.x *= packed->large;
    return large;
}

int main(void) {
    atexit(at_exit);
    if (!setjmp(escape)) {
        descend(0);
    }
    printf("%d %d %g\n", private_counts[2], absent ? absent() : -1, total(3, 1, 2.0, 3, .5, 4, 8.));
    for (int i = 0; i < 24; i++) {
        printf("%d\n", choose(i % 8, i * 11 + i / 8));
    }
    Packed packed = {'p', 100, 5, 0};
    printf("%g\n", change((Large){1.5, {[8] = 9}}, &packed).x);

    static int counter = 5;
    __atomic_fetch_add(&counter, 2, __ATOMIC_SEQ_CST);
    printf("%d ", __sync_bool_compare_and_swap(&counter, 7, 9));
    printf("%d\n", counter);
    return 0;
}
