// Rounding modes and flags, on a host that can only round to nearest.
#pragma once

#include "common/host/compiler.h"

#include <float.h>
#include <math.h>

// Both sets of numbers are MIPS's.
typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;
enum { FP_INEXACT = 1, FP_UNDERFLOW = 2, FP_OVERFLOW = 4, FP_DIVIDE = 8, FP_INVALID = 16 };

typedef struct {
    Rounding rounding;
    uint32_t flags;
} SoftUnit;

// Like the hardware that it stands for, there is only one.
extern SoftUnit soft_unit; // NOLINT(*-avoid-non-const-global-variables)

// No operand is a NaN. An invalid operation gives one, and leaves FP_INVALID to the caller.
double soft_add(double x, double y);
double soft_multiply(double x, double y);
double soft_divide(double x, double y);
double soft_square_root(double x);
float soft_narrow(double x);
double soft_double_from_integer(int64_t value);
float soft_single_from_integer(int64_t value);

// Whether the host's own result can stand. Most can: a result of an ordinary size could only raise
// FP_INEXACT, and that is soon raised for good.
ALWAYS_INLINE bool soft_is_quiet(void) {
    return soft_unit.rounding == ROUND_NEAREST && (soft_unit.flags & FP_INEXACT);
}

ALWAYS_INLINE bool soft_is_settled(double nearest) {
    return LIKELY(soft_is_quiet() && fabs(nearest) > DBL_MIN && fabs(nearest) <= DBL_MAX);
}

ALWAYS_INLINE bool soft_single_is_settled(float nearest) {
    return LIKELY(soft_is_quiet() && fabsf(nearest) > FLT_MIN && fabsf(nearest) <= FLT_MAX);
}
