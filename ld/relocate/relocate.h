// Relocation. The arithmetic is common/elf/reloc.h's. This pass finds the numbers that go into it,
// and decides what is left for the loader.
#pragma once

#include "ld/state.h"

// Copies each piece into its output section, and fills its holes.
void relocate_all(Link *link);
