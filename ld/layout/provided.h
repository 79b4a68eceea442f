// The addresses of symbols, once the sections have theirs.
#pragma once

#include "common/isa/memmap.h"
#include "ld/state.h"

void assign_symbol_addresses(Link *link);

// Defines those that only the linker can, such as where a section ends. Each is defined only if
// something uses it and no file has it.
void provide_symbols(Link *link);

// The C library finds its thread-local data through the ELF headers, in the page below the text.
uint32_t headers_address(const Link *link);
bool can_map_headers(const Link *link);

static inline uint32_t page_of(uint64_t address) {
    return (uint32_t)(address >> PAGE_BITS);
}
