// Division and multiplication: Euclid's algorithm, trial division and modular powers.
#include "bench.h"

static int32_t gcd(int32_t a, int32_t b) {
    while (b) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint32_t is_prime(uint32_t n) {
    for (uint32_t divisor = 2; divisor * divisor <= n; divisor++) {
        if (n % divisor == 0) {
            return 0;
        }
    }
    return 1;
}

static uint32_t power(uint32_t base, uint32_t exponent, uint32_t modulus) {
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = base * base % modulus) {
        result = exponent % 2 ? result * base % modulus : result;
    }
    return result;
}

int main(void) {
    uint32_t sum = 0;
    for (uint32_t n = 2; n < 220000 * SCALE; n++) {
        sum += gcd(next_random() / 2, n) + is_prime(n % 100000) + power(n % 999, n, n % 60000 + 2);
    }
    put_number(sum);
    return 0;
}
