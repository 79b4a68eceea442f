// What we ask of the compiler beyond C11.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define PRINTF_LIKE(format_at, arguments_at)                                                       \
    __attribute__((format(printf, format_at, arguments_at)))

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

// WebAssembly takes ten instructions to swap four bytes, and without the empty statement here the
// compiler would spend them even when `must_swap` is false.
ALWAYS_INLINE uint32_t swap_bytes_if(bool must_swap, uint32_t value) {
    if (must_swap) {
#ifdef __wasm__
        __asm__ volatile("");
#endif
        return __builtin_bswap32(value);
    }
    return value;
}
