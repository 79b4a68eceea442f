// Quicksort through function pointers.
#include "bench.h"

enum { COUNT = 100000 };
typedef int Compare(const uint32_t *, const uint32_t *);

static uint32_t numbers[COUNT];

static int ascending(const uint32_t *a, const uint32_t *b) {
    return (*a > *b) - (*a < *b);
}

static int by_low_half(const uint32_t *a, const uint32_t *b) {
    return (int)(*a & 0xffff) - (int)(*b & 0xffff);
}

Compare *orders[] = {ascending, by_low_half};

static void sort(uint32_t *low, uint32_t *high, Compare *compare) {
    while (low < high) {
        const uint32_t pivot = low[(high - low) / 2];
        uint32_t *left = low;
        uint32_t *right = high;
        while (left <= right) {
            while (compare(left, &pivot) < 0) {
                left++;
            }
            while (compare(right, &pivot) > 0) {
                right--;
            }
            if (left <= right) {
                const uint32_t kept = *left;
                *left++ = *right;
                *right-- = kept;
            }
        }
        sort(low, right, compare);
        low = left;
    }
}

int main(void) {
    for (int round = 0; round < 4 * SCALE; round++) {
        for (int i = 0; i < COUNT; i++) {
            numbers[i] = next_random();
        }
        sort(numbers, numbers + COUNT - 1, orders[round % 2]);
        put_number(numbers[COUNT / 3]);
    }
    return 0;
}
