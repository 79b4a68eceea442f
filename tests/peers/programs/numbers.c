// libm, conversions and 64-bit arithmetic. It prints the same on any machine.
#include <complex.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static volatile double inputs[] = {0.5, 2.75, -7.25, 1234.5678, 1e-5};
static volatile int64_t wide[] = {INT64_MAX, -1234567890123, 4294967296, -7, 1000003};

static void functions(double x) {
    printf("%.10g %.10g %.10g %.10g ", sin(x), atan2(x, 3), exp(x / 100), pow(fabs(x), 1.5));
    printf("%.10g %.10g %g %g %g ", log(fabs(x)), sqrt(fabs(x)), floor(x), round(x), fmod(x, 2));
    printf("%.5g %a %ld ", (double)cosf((float)x), (double)((float)x * 3.0F), lrint(x));
    printf("%d %u %" PRId64 "\n", (int)x, (unsigned)fabs(x * 3e6), (int64_t)(x * 1e12));
}

static void integers(int64_t a, int64_t b) {
    const uint64_t u = (uint64_t)a;
    printf("%" PRId64 " %" PRId64 " %" PRIx64 " %" PRIx64 " ", a / b, a % b, u * b, u / b);
    printf("%" PRIx64 " %" PRId64 " %d %.17g ", u << (b & 63), a >> (b & 63), a < b, (double)a);
    printf("%d %d %" PRIx64 "\n", __builtin_clzll(u), __builtin_popcountll(u),
           __builtin_bswap64(u));
}

int main(void) {
    for (int i = 0; i < 5; i++) {
        functions(inputs[i]);
        integers(wide[i], wide[(i + 1) % 5]);
    }
    const double complex z = (inputs[0] + inputs[1] * I) / (inputs[2] - I);
    printf("%.10g %.10g %.17g\n", creal(z), cabs(z), strtod("0.1e-3", NULL));

    volatile double zero = 0;
    feclearexcept(FE_ALL_EXCEPT);
    volatile double infinite = 1 / zero;
    printf("%g %d ", infinite, fetestexcept(FE_DIVBYZERO) != 0);
    printf("%d %d\n", isnan(zero / zero) != 0, zero / zero < 1);
    fesetround(FE_UPWARD);
    printf("%ld\n", lrint(inputs[0]));
    return 0;
}
