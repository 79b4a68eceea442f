// Growable arrays in an arena. A zeroed vector is empty. Growth moves the items.
#pragma once

#include "common/base/arena.h"

#include <stdlib.h>

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

typedef VEC(const char *) Strings;
typedef VEC(uint32_t) Words;
typedef VEC(uint8_t) Buffer;

void *vec_enlarge(Arena *arena, void *items, uint32_t *capacity, uint64_t wanted, size_t item_size);

#define vec_reserve(arena, vec, more)                                                              \
    (UNLIKELY((uint64_t)(vec)->count + (more) > (vec)->capacity)                                   \
         ? (void)((vec)->items =                                                                   \
                      vec_enlarge(arena, (void *)(vec)->items, &(vec)->capacity,                   \
                                  (uint64_t)(vec)->count + (more), sizeof *(vec)->items))          \
         : (void)0)
#define vec_add(arena, vec, ...)                                                                   \
    (vec_reserve(arena, vec, 1), (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
#define vec_last(vec) (&(vec)->items[(vec)->count - 1])
#define vec_each(item, vec)                                                                        \
    for (__typeof__(*(vec)->items) *item = (vec)->items;                                           \
         item && item < (vec)->items + (vec)->count; item++)
#define vec_sort(vec, compare)                                                                     \
    ((vec)->count ? qsort((void *)(vec)->items, (vec)->count, sizeof *(vec)->items, compare)       \
                  : (void)0)

// Binary search. `keys` points to the first of `count` ascending keys that lie `stride` bytes
// apart. Returns how many of them are at most `key`.
uint32_t count_at_most(const uint32_t *keys, size_t stride, uint32_t count, uint32_t key);

// The same for a vector that is sorted by one field of its items.
#define vec_count_at_most(vec, field, key)                                                         \
    ((vec)->count ? count_at_most(&(vec)->items->field, sizeof *(vec)->items, (vec)->count, key)   \
                  : 0)

// Adds `size` bytes that the caller must fill.
static inline uint8_t *buffer_extend(Arena *arena, Buffer *buffer, size_t size) {
    vec_reserve(arena, buffer, size + 1);
    buffer->count += (uint32_t)size;
    return buffer->items + buffer->count - size;
}

static inline void buffer_append(Arena *arena, Buffer *buffer, const void *bytes, size_t size) {
    if (size) {
        memcpy(buffer_extend(arena, buffer, size), bytes, size);
    }
}

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->items, buffer->count};
}

// Appends a string with its zero byte and returns its offset, as string tables want.
uint32_t buffer_add_string(Arena *arena, Buffer *buffer, const char *text);
void buffer_printf(Arena *arena, Buffer *buffer, const char *format, ...) PRINTF_LIKE(3, 4);
void buffer_vprintf(Arena *arena, Buffer *buffer, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

// As "%u" would, but much faster.
void buffer_append_number(Arena *arena, Buffer *buffer, uint32_t number);

// The contents as a C string, good until the buffer next changes.
const char *buffer_text(Arena *arena, Buffer *buffer);

// Splits text at each separator, leaving out empty parts.
void strings_split(Arena *arena, Strings *parts, const char *text, const char *separators);
bool strings_contain(const Strings *strings, const char *text);
