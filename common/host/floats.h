// The host's floating-point unit: its rounding mode, and the flags that its operations raise.
#pragma once

#include "common/host/compiler.h"

// Both sets of numbers are MIPS's.
typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;
enum { FP_INEXACT = 1, FP_UNDERFLOW = 2, FP_OVERFLOW = 4, FP_DIVIDE = 8, FP_INVALID = 16 };

void host_set_rounding(Rounding rounding);

// Returns the flags raised since the last call, apart from FP_INVALID, and clears them.
uint32_t host_take_float_flags(void);

// As "%.*g" would, rounding to nearest, and leaving the mode and the flags as they were.
void host_format_real(char *text, size_t room, int32_t digits, uint64_t bits, bool is_double);
