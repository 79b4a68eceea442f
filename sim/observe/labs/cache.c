#include "sim/observe/labs/cache.h"

#include <inttypes.h>

struct Way {
    uint32_t block; // the address, divided by the block size
    bool valid, dirty;
    Way *older, *newer; // the ring closes: the newest way's `newer` is the oldest
    Way *next_in_bucket;
};

Cache cache_new(Arena *arena, CacheShape shape) {
    const uint32_t way_count = shape.size / shape.block_size;
    Cache cache = {.shape = shape,
                   .block_bits = (uint32_t)__builtin_ctz(shape.block_size),
                   .set_count = way_count / shape.ways,
                   .bucket_bits = 32 - (uint32_t)__builtin_clz(way_count)};
    cache.newest = arena_array(arena, Way *, cache.set_count);
    cache.buckets = arena_array(arena, Way *, 1U << cache.bucket_bits);
    for (uint32_t set = 0; set < cache.set_count; set++) {
        Way *ring = cache.newest[set] = arena_array(arena, Way, shape.ways);
        for (uint32_t i = 0; i < shape.ways; i++) {
            ring[i].older = &ring[(i + 1) % shape.ways];
            ring[i].older->newer = &ring[i];
        }
    }
    return cache;
}

// The pointer to the way that holds a block, or the null one at the end of its bucket.
static Way **find(const Cache *cache, uint32_t block) {
    const uint32_t golden_ratio = 0x9e3779b1;
    Way **link = &cache->buckets[block * golden_ratio >> (32 - cache->bucket_bits)];
    while (*link && (*link)->block != block) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static void replace(Cache *cache, Way *way, uint32_t block) {
    if (way->valid) {
        *find(cache, way->block) = way->next_in_bucket;
        cache->write_backs += way->dirty;
    }
    *way = (Way){.block = block, .valid = true, .older = way->older, .newer = way->newer};
    *find(cache, block) = way;
}

static void make_newest(Way **newest, Way *way) {
    if (way != *newest) {
        way->older->newer = way->newer;
        way->newer->older = way->older;
        way->older = *newest;
        way->newer = (*newest)->newer;
        way->older->newer = way->newer->older = way;
        *newest = way;
    }
}

// Returns whether it was a hit.
static bool touch(Cache *cache, uint32_t block, bool writing) {
    Way **newest = &cache->newest[block & (cache->set_count - 1)];
    Way *found = *find(cache, block);
    Way *way = found ? found : (*newest)->newer;
    if (!found) {
        replace(cache, way, block);
    }
    make_newest(newest, way);
    way->dirty |= writing;
    return found;
}

void cache_step(Cache *cache, Tally *tally, Site *site, const Step *step) {
    if (step->address - DEVICE_BASE < DEVICE_REGISTER_BYTES) {
        return;
    }
    // A double may lie across two blocks.
    const uint32_t last = (step->address + step->access_size - 1) >> cache->block_bits;
    for (uint32_t block = step->address >> cache->block_bits; block <= last; block++) {
        const bool hit = touch(cache, block, step->insn_class == CLASS_STORE);
        tally_charge(tally, site, hit ? EVENT_HIT : EVENT_MISS, 1);
    }
}

static void print_accesses(Arena *arena, Buffer *text, const Cost *cost, const Cost *total) {
    (void)total;
    buffer_printf(arena, text, " %10" PRIu64 " %10" PRIu64 " %9.1f%%", cost->of[EVENT_HIT],
                  cost_misses(cost), percent(cost->of[EVENT_HIT], cost_accesses(cost)));
}

void cache_print(const Cache *cache, const Tally *tally, Buffer *text) {
    const Cost *total = &tally->total;
    buffer_printf(tally->arena, text,
                  "Data cache, %u bytes: %u set%s of %u way%s, %u-byte blocks\n", cache->shape.size,
                  cache->set_count, plural(cache->set_count), cache->shape.ways,
                  plural(cache->shape.ways), cache->shape.block_size);
    buffer_printf(tally->arena, text,
                  "  %" PRIu64 " accesses: %" PRIu64 " hits (%.1f%%), %" PRIu64 " misses, %" PRIu64
                  " write-backs\n",
                  cost_accesses(total), total->of[EVENT_HIT],
                  percent(total->of[EVENT_HIT], cost_accesses(total)), cost_misses(total),
                  cache->write_backs);
    const LineCosts lines = tally_lines(tally, cost_accesses, cost_misses);
    tally_print_lines(tally, text, &lines, "       hits     misses   hit rate", print_accesses);
}
