// A hash table from byte strings to pointers. A zeroed Map is empty. Keys are not copied.
#pragma once

#include "common/base/arena.h"

typedef struct {
    const void *key; // null in an empty slot
    void *value;
    uint32_t length;
    uint32_t hash;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

// Makes room for `count` entries in all.
void map_reserve(Arena *arena, Map *map, uint32_t count);

static inline uint32_t map_hash(const uint8_t *key, size_t length) {
    uint32_t hash = 2166136261U; // FNV-1a
    for (size_t i = 0; i < length; i++) {
        // NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): it cannot follow a struct read as bytes
        hash = (hash ^ key[i]) * 16777619U;
    }
    return hash ^ (hash >> 15);
}

// The slot that holds the key, or the empty one where it belongs.
static inline MapEntry *map_probe(const Map *map, const void *key, size_t length, uint32_t hash) {
    for (uint32_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            memcmp(entry->key, key, length) == 0)) {
            return entry;
        }
    }
}

// Finds the key's entry, or adds one with a null value. The pointer is good until the next call.
static inline MapEntry *map_enter_hashed(Arena *arena, Map *map, const void *key, size_t length,
                                         uint32_t hash) {
    if (UNLIKELY(map->count >= map->capacity / 4 * 3)) {
        map_reserve(arena, map, map->count + 1);
    }
    MapEntry *entry = map_probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (MapEntry){.key = key, .length = (uint32_t)length, .hash = hash};
        map->count++;
    }
    return entry;
}

static inline MapEntry *map_enter(Arena *arena, Map *map, const void *key, size_t length) {
    return map_enter_hashed(arena, map, key, length, map_hash(key, length));
}

// Many keys are looked up faster in three rounds: all their slots are fetched, then all that those
// point to, and then they are entered. The map must have room for them.
ALWAYS_INLINE void map_prefetch_slot(const Map *map, uint32_t hash) {
    __builtin_prefetch(&map->entries[hash & (map->capacity - 1)]);
    __builtin_prefetch(&map->entries[(hash + 2) & (map->capacity - 1)]);
}

ALWAYS_INLINE void map_prefetch_contents(const Map *map, uint32_t hash) {
    for (uint32_t i = hash; map->entries[i & (map->capacity - 1)].key; i++) {
        const MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (entry->hash == hash) {
            __builtin_prefetch(entry->key);
            __builtin_prefetch(entry->value);
            return;
        }
    }
}

static inline void *map_get(const Map *map, const void *key, size_t length) {
    return map->count ? map_probe(map, key, length, map_hash(key, length))->value : NULL;
}

static inline MapEntry *map_enter_text(Arena *arena, Map *map, const char *key) {
    return map_enter(arena, map, key, strlen(key));
}

static inline void *map_get_text(const Map *map, const char *key) {
    return map_get(map, key, strlen(key));
}
