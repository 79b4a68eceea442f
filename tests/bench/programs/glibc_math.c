// The mathematics library, 64-bit division and the printing of doubles.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
    double sum = 0;
    uint64_t state = 1;
    for (int i = 1; i <= 150000; i++) {
        const double x = i / 1000.0;
        sum += sin(x) * exp(-x / 100) + log(x) / pow(x + 1, 1.5) + atan2(x, 3);
        state = state * 6364136223846793005U % 1000000000000037U + i;
        if (i % 50 == 0) {
            printf("%.12g %llu\n", sum, (unsigned long long)state);
        }
    }
    return 0;
}
