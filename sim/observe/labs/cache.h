// A set-associative data cache: least recently used, write-allocate, write-back. It holds no data,
// only which blocks are present.
//
// The ways of a set form a ring in order of use, and a hash table finds a block's way, so that a
// fully associative cache is as quick to model as any other.
#pragma once

#include "sim/observe/labs/tally.h"
#include "sim/observe/step/step.h"

// The block size and the number of sets are powers of two.
typedef struct {
    uint32_t size, block_size, ways;
} CacheShape;

typedef struct Way Way;

typedef struct {
    CacheShape shape;
    uint32_t block_bits, set_count, bucket_bits;
    Way **newest; // of each set
    Way **buckets;
    uint64_t write_backs;
} Cache;

Cache cache_new(Arena *arena, CacheShape shape);

// For a Step that loads or stores.
void cache_step(Cache *cache, Tally *tally, Site *site, const Step *step);

void cache_print(const Cache *cache, const Tally *tally, Buffer *text);
