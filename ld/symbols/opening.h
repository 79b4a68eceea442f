// The code above main. MARS starts at the first instruction and SPIM at main, so we look at where
// that code leads to tell which the programmer meant.
#pragma once

#include "ld/symbols/resolve.h"

// The input's first section of code that is not empty, or null.
Piece *first_text(const Input *input);

// Whether the program starts at the first instruction of `opening`, and not at main.
bool starts_above_main(Link *link, const Global *main, const Piece *opening);
