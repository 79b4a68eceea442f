// The DWARF sections that carry the line table.
#pragma once

#include "asm/assembler.h"

// Writes .debug_line, and a compilation unit for it unless the source has its own.
void dwarf_finish(Assembler *as);
