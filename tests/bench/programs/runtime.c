// Start-up, buffered input and output on Linux's system calls, and random numbers.
#include "bench.h"

enum { SYS_EXIT = 4001, SYS_READ = 4003, SYS_WRITE = 4004 };

static char output[4096], input[4096];
static int output_used, input_used, input_size;
static uint32_t seed = 2463534242U;

int system_call(int a0, const void *a1, int a2, int number);
__asm__(".text\n"
        ".globl __start\n"
        "__start: addiu $sp, $sp, -16\n"
        "         jal run\n"
        "system_call: move $v0, $a3\n"
        "         syscall\n"
        "         jr $ra\n");

static void flush(void) {
    system_call(1, output, output_used, SYS_WRITE);
    output_used = 0;
}

void run(void) {
    const int status = main();
    flush();
    system_call(status, 0, 0, SYS_EXIT);
}

uint32_t next_random(void) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return seed;
}

void put_char(char letter) {
    if (output_used == sizeof output) {
        flush();
    }
    output[output_used++] = letter;
}

void put_number(uint32_t number) {
    char digits[10];
    int count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    while (count) {
        put_char(digits[--count]);
    }
    put_char('\n');
}

int get_char(void) {
    if (input_used == input_size) {
        input_size = system_call(0, input, sizeof input, SYS_READ);
        input_used = 0;
    }
    return input_size > 0 ? (uint8_t)input[input_used++] : -1;
}
