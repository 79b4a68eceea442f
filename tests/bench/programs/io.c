// Heavy reading and printing: each number read is answered by several running totals.
#include "bench.h"

int main(void) {
    uint32_t number = 0;
    uint32_t total = 0;
    for (int letter = get_char(); letter >= 0; letter = get_char()) {
        if (letter != '\n') {
            number = number * 10 + letter - '0';
            continue;
        }
        for (int i = 0; i < SCALE; i++) {
            put_number(total += number);
        }
        number = 0;
    }
    return 0;
}
