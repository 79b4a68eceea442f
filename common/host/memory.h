// Memory from the host, in whole pages.
#pragma once

#include "common/host/compiler.h"

// These return zeroed memory, or null if the host has none.
void *host_allocate(size_t size);
// For a large table of which little will be touched.
void *host_allocate_sparse(size_t size);

// Like realloc. What is added may hold anything.
void *host_reallocate(void *memory, size_t old_size, size_t new_size);

// A private copy of the start of a file. Null, with errno set, if the host cannot make one.
void *host_map_file(int32_t descriptor, size_t size);

// For memory from any function here.
void host_free(void *memory, size_t size);

// Asks for huge pages, which pay only where much of the range will be used.
enum { HUGE_PAGE_BYTES = 2 << 20 };
void host_expect_heavy_use(void *memory, size_t size);

// Addresses with no memory behind them, whose pages are then opened a few at a time. The translator
// needs these, and some hosts have none.

typedef enum { PROTECT_ALL, PROTECT_WRITING, PROTECT_NOTHING } Protection;

// Whether 4 GiB could be reserved, in pages of this size.
bool host_can_reserve(size_t page_size);
// Exactly at `address`, unless that is null. Returns null if the host refuses.
void *host_reserve(void *address, size_t size);
bool host_protect(void *memory, size_t size, Protection protection);
// Closes the pages again, and forgets what they held.
bool host_discard(void *memory, size_t size);
