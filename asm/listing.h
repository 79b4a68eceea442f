// --listing. It is printed from the bytes and relocations that go in the object.
#pragma once

#include "asm/assembler.h"

// Records that the current statement is about to add `size` bytes.
void listing_note(Assembler *as, ListedKind kind, uint32_t size);

// Call it after output_object.
Buffer listing_format(Assembler *as);
