#include "common/base/map.h"

void map_reserve(Arena *arena, Map *map, uint32_t count) {
    Map larger = {.count = map->count, .capacity = map->capacity ? map->capacity : 16};
    while (count > larger.capacity / 4 * 3) {
        larger.capacity *= 2;
    }
    if (larger.capacity == map->capacity) {
        return;
    }
    larger.entries = arena_array(arena, MapEntry, larger.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (entry->key) {
            *map_probe(&larger, entry->key, entry->length, entry->hash) = *entry;
        }
    }
    *map = larger;
}
