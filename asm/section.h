// Sections, and putting bytes and holes in the current one.
#pragma once

#include "asm/assembler.h"

// Finds a section, or makes one whose type and flags follow from its name.
AsmSection *section_named(Assembler *as, const char *name);
void section_switch(Assembler *as, AsmSection *section);

void section_report_full(Assembler *as, uint64_t size);

// Reports it and returns false if the file cannot grow by `size` bytes.
static inline bool section_claim(Assembler *as, uint64_t size) {
    if (UNLIKELY(as->total_size + size > as->options->max_memory)) {
        section_report_full(as, size);
        return false;
    }
    as->total_size += size;
    return true;
}

// Adds `size` bytes of data for the caller to fill. Returns null after an error.
uint8_t *section_extend(Assembler *as, uint64_t size);
void section_fill(Assembler *as, uint64_t size, uint8_t byte);
// How many bytes it would take to reach the next multiple of `alignment`.
static inline uint32_t section_padding(const AsmSection *section, uint32_t alignment) {
    return (0 - (section->address + section->bytes.count)) & (alignment - 1);
}

void section_align(Assembler *as, uint32_t alignment, uint8_t fill, bool moves_labels);

// Adds a number of 1, 2, 4 or 8 bytes, or a hole for one.
void section_add_value(Assembler *as, const Value *value, uint32_t size, uint8_t reloc);

// Leaves a hole in the last `size` bytes.
void section_add_fixup(Assembler *as, const Value *value, uint32_t size, uint8_t reloc);

// Defines a private symbol as zeroed storage in .bss.
void section_reserve_private(Assembler *as, Symbol *symbol, uint32_t size, uint32_t alignment);
