// Floating point: planets in double precision, and the Mandelbrot set in single.
#include "bench.h"

enum { BODIES = 5, SIDE = 150 };

static double position[BODIES][3], velocity[BODIES][3];

static void attract(int i, int j) {
    double gap[3];
    double square = 0.01;
    for (int axis = 0; axis < 3; axis++) {
        gap[axis] = position[i][axis] - position[j][axis];
        square += gap[axis] * gap[axis];
    }
    const double pull = 0.001 / (square * __builtin_sqrt(square));
    for (int axis = 0; axis < 3; axis++) {
        velocity[i][axis] -= gap[axis] * pull;
        velocity[j][axis] += gap[axis] * pull;
    }
}

static void advance(void) {
    for (int i = 0; i < BODIES; i++) {
        for (int j = i + 1; j < BODIES; j++) {
            attract(i, j);
        }
        for (int axis = 0; axis < 3; axis++) {
            position[i][axis] += velocity[i][axis] * 0.001;
        }
    }
}

static uint32_t escape_time(float real, float imaginary) {
    uint32_t time = 0;
    for (float x = 0, y = 0; time < 200 && x * x + y * y < 4; time++) {
        const float next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return time;
}

int main(void) {
    for (int i = 0; i < BODIES * 3; i++) {
        position[i / 3][i % 3] = (int)(next_random() % 1000) / 100.0;
    }
    for (int step = 0; step < 60000; step++) {
        advance();
    }
    put_number((int)(position[0][0] * 1e6));
    uint32_t sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += escape_time((float)(i % SIDE) * 3 / SIDE - 2, (float)(i / SIDE) * 2 / SIDE - 1);
    }
    put_number(sum);
    return 0;
}
