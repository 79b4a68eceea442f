// Nested loops over arrays: an integer matrix product and shortest paths.
#include "bench.h"

enum { N = 120 };

static uint32_t a[N][N], b[N][N], product[N][N];

static void multiply(void) {
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            uint32_t sum = 0;
            for (int k = 0; k < N; k++) {
                sum += a[i][k] * b[k][j];
            }
            product[i][j] = sum;
        }
    }
}

static void shorten_paths(void) {
    for (int k = 0; k < N; k++) {
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N; j++) {
                if (product[i][k] + product[k][j] < product[i][j]) {
                    product[i][j] = product[i][k] + product[k][j];
                }
            }
        }
    }
}

int main(void) {
    for (int round = 0; round < 20 * SCALE; round++) {
        for (int i = 0; i < N * N; i++) {
            a[i / N][i % N] = next_random() % 64 ? 0 : next_random() % 100;
            b[i / N][i % N] = next_random() % 100 + 1;
        }
        multiply();
        shorten_paths();
        put_number(product[round][0] + product[0][round]);
    }
    return 0;
}
