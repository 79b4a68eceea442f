// Each operation finds the nearest result and, exactly, which side of it the true one lies on. That
// is enough to round in any mode. Operands are first scaled to about 1, where nothing overflows.
#include "common/host/soft_floats.h"

SoftUnit soft_unit; // NOLINT(*-avoid-non-const-global-variables)

// Exponents count as frexp's do, for a fraction from 0.5 up to 1.
typedef struct {
    int32_t precision, least_exponent;
    double largest;
} Format;

static const Format single_format = {FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX};
static const Format double_format = {DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX};

// digits / 2^64 * 2^exponent. The top bit of `digits` is set.
typedef struct {
    bool is_negative;
    uint64_t digits;
    int32_t exponent;
} Exact;

static bool rounds_outwards(bool is_negative) {
    return soft_unit.rounding == (is_negative ? ROUND_DOWN : ROUND_UP);
}

// The bits after the first `count`, moved to the top.
static uint64_t remainder_after(const Exact *exact, int32_t count) {
    return count < 0 ? 1 : exact->digits << count;
}

// The first `count` bits, rounded.
static uint64_t keep(const Exact *exact, int32_t count) {
    const uint64_t half = UINT64_C(1) << 63;
    const uint64_t kept = count > 0 ? exact->digits >> (64 - count) : 0;
    const uint64_t rest = remainder_after(exact, count);
    if (soft_unit.rounding == ROUND_NEAREST) {
        return kept + (rest > half || (rest == half && (kept & 1)));
    }
    return kept + (rest && rounds_outwards(exact->is_negative));
}

static double round_to(const Format *format, Exact exact) {
    // A number is tiny if it would be so even after rounding with every bit of precision.
    const bool carries = keep(&exact, format->precision) >> format->precision;
    const bool is_tiny = exact.exponent + carries < format->least_exponent;
    const int32_t lost = format->least_exponent - exact.exponent;
    const int32_t count = format->precision - (lost > 0 ? lost : 0);
    if (remainder_after(&exact, count)) {
        soft_unit.flags |= FP_INEXACT | (is_tiny ? FP_UNDERFLOW : 0);
    }
    double size = ldexp((double)keep(&exact, count), exact.exponent - count);
    if (size > format->largest) {
        soft_unit.flags |= FP_OVERFLOW | FP_INEXACT;
        const bool is_infinite =
            soft_unit.rounding == ROUND_NEAREST || rounds_outwards(exact.is_negative);
        size = is_infinite ? INFINITY : format->largest;
    }
    return exact.is_negative ? -size : size;
}

static Exact normalise(bool is_negative, uint64_t digits, int32_t exponent) {
    const int32_t zeros = __builtin_clzll(digits);
    return (Exact){is_negative, digits << zeros, exponent - zeros};
}

// (nearest + error) * 2^scale. Only the error's sign matters, so it becomes one low bit.
static Exact exact_from(double nearest, double error, int32_t scale) {
    int exponent = 0;
    const uint64_t digits = (uint64_t)(fabs(frexp(nearest, &exponent)) * 0x1p64);
    const int32_t outwards = (nearest < 0 ? -1 : 1) * ((error > 0) - (error < 0));
    return normalise(nearest < 0, digits + (uint64_t)(int64_t)outwards, exponent + scale);
}

// With a zero or an infinity, the result is the same in every mode, and exact.
static bool is_ordinary(double x) {
    return x != 0 && isfinite(x);
}

double soft_add(double x, double y) {
    const double sum = x + y;
    if (!isfinite(x) || !isfinite(y)) {
        return sum;
    }
    if (sum == 0) {
        return soft_unit.rounding == ROUND_DOWN && (signbit(x) || signbit(y)) ? -0.0 : sum;
    }
    const double factor = isinf(sum) ? 0.5 : 1;
    const double large = factor * (fabs(x) > fabs(y) ? x : y);
    const double small = factor * (fabs(x) > fabs(y) ? y : x);
    const double nearest = large + small;
    const double error = small - (nearest - large);
    if (error == 0 && !isinf(sum)) {
        return sum;
    }
    return round_to(&double_format, exact_from(nearest, error, isinf(sum) ? 1 : 0));
}

double soft_multiply(double x, double y) {
    if (!is_ordinary(x) || !is_ordinary(y)) {
        return x * y;
    }
    int x_scale = 0;
    int y_scale = 0;
    x = frexp(x, &x_scale);
    y = frexp(y, &y_scale);
    return round_to(&double_format, exact_from(x * y, fma(x, y, -(x * y)), x_scale + y_scale));
}

double soft_divide(double x, double y) {
    if (!is_ordinary(x) || !is_ordinary(y)) {
        soft_unit.flags |= is_ordinary(x) && y == 0 ? FP_DIVIDE : 0;
        return x / y;
    }
    int x_scale = 0;
    int y_scale = 0;
    x = frexp(x, &x_scale);
    y = frexp(y, &y_scale);
    return round_to(&double_format, exact_from(x / y, fma(-(x / y), y, x) / y, x_scale - y_scale));
}

double soft_square_root(double x) {
    if (!is_ordinary(x) || x < 0) {
        return sqrt(x);
    }
    const int32_t half_scale = ilogb(x) / 2;
    x = ldexp(x, -2 * half_scale);
    const double root = sqrt(x);
    return round_to(&double_format, exact_from(root, fma(-root, root, x), half_scale));
}

float soft_narrow(double x) {
    const bool is_exact = !is_ordinary(x) || (float)x == x;
    return (float)(is_exact ? x : round_to(&single_format, exact_from(x, 0, 0)));
}

static double from_integer(const Format *format, int64_t value) {
    const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    const bool fits = size >> format->precision == 0;
    return fits ? (double)value : round_to(format, normalise(value < 0, size, 64));
}

double soft_double_from_integer(int64_t value) {
    return from_integer(&double_format, value);
}

float soft_single_from_integer(int64_t value) {
    return (float)from_integer(&single_format, value);
}
