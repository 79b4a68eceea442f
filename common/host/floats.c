#include "common/host/floats.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

#ifdef __SSE2_MATH__
#include <xmmintrin.h>

void host_set_rounding(Rounding rounding) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    fesetround(modes[rounding]);
}

// <fenv.h> would also clear the x87's flags, which takes longer than a whole call of sin.
uint32_t host_take_float_flags(void) {
    const uint32_t host = _mm_getcsr();
    _mm_setcsr(host & ~(uint32_t)FE_ALL_EXCEPT);
    return (host & FE_INEXACT ? FP_INEXACT : 0) | (host & FE_UNDERFLOW ? FP_UNDERFLOW : 0) |
           (host & FE_OVERFLOW ? FP_OVERFLOW : 0) | (host & FE_DIVBYZERO ? FP_DIVIDE : 0);
}
#else
void host_set_rounding(Rounding rounding) {
    soft_unit.rounding = rounding;
}

uint32_t host_take_float_flags(void) {
    const uint32_t flags = soft_unit.flags;
    soft_unit.flags = 0;
    return flags;
}
#endif

void host_format_real(char *text, size_t room, int32_t digits, uint64_t bits, bool is_double) {
    fenv_t before;
    fegetenv(&before);
    fesetround(FE_TONEAREST);
    const uint32_t low_bits = (uint32_t)bits;
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low_bits, sizeof narrow);
    snprintf(text, room, "%.*g", digits, is_double ? wide : narrow);
    fesetenv(&before);
}
