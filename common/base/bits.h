// Bit fields, ranges and words in either byte order.
#pragma once

#include "common/host/compiler.h"

#include <string.h>

// A run of bytes that someone else owns.
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline uint32_t low_mask(uint32_t width) {
    return (uint32_t)((UINT64_C(1) << width) - 1);
}

static inline uint32_t bit_field(uint32_t word, uint32_t shift, uint32_t width) {
    return (word >> shift) & low_mask(width);
}

static inline uint32_t sign_extend(uint32_t value, uint32_t width) {
    const uint32_t sign = UINT32_C(1) << (width - 1);
    return ((value & low_mask(width)) ^ sign) - sign;
}

static inline bool fits_signed(int64_t value, uint32_t width) {
    const int64_t limit = INT64_C(1) << (width - 1);
    return value >= -limit && value < limit;
}

static inline bool fits_unsigned(int64_t value, uint32_t width) {
    return value >= 0 && value < INT64_C(1) << width;
}

static inline bool is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

// The three-way comparison that qsort wants.
static inline int order_of(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    return length >= strlen(suffix) && same_text(text + length - strlen(suffix), suffix);
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static inline uint16_t read_u16(const uint8_t *at, bool big_endian) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap16(value);
}

static inline uint32_t read_u32(const uint8_t *at, bool big_endian) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return swap_bytes_if(big_endian != HOST_IS_BIG_ENDIAN, value);
}

static inline void write_u16(uint8_t *at, uint16_t value, bool big_endian) {
    value = big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap16(value);
    memcpy(at, &value, sizeof value);
}

static inline void write_u32(uint8_t *at, uint32_t value, bool big_endian) {
    value = swap_bytes_if(big_endian != HOST_IS_BIG_ENDIAN, value);
    memcpy(at, &value, sizeof value);
}

// Reads an unsigned number of 1, 2 or 4 bytes.
static inline uint32_t read_sized(const uint8_t *at, uint32_t size, bool big_endian) {
    return size == 4 ? read_u32(at, big_endian) : size == 2 ? read_u16(at, big_endian) : *at;
}

// Writes the low 1, 2, 4 or 8 bytes of a number.
static inline void write_sized(uint8_t *at, uint64_t value, uint32_t size, bool big_endian) {
    if (size == 4) {
        write_u32(at, (uint32_t)value, big_endian);
    } else if (size == 2) {
        write_u16(at, (uint16_t)value, big_endian);
    } else if (size == 1) {
        *at = (uint8_t)value;
    } else {
        write_u32(at + (big_endian ? 4 : 0), (uint32_t)value, big_endian);
        write_u32(at + (big_endian ? 0 : 4), (uint32_t)(value >> 32), big_endian);
    }
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
