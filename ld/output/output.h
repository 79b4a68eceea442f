// The finished link as an ELF file: its sections, and one symbol table for debuggers.
#pragma once

#include "ld/symbols/resolve.h"

// Returns false if it reported an error.
bool build_output(Link *link, ElfFile *file);

// Sorts the output sections, and gives each its index in the file.
void number_sections(Link *link);
Elf32_Sym output_symbol(const Link *link, const Global *global);
