// Memory images for a CPU built in Verilog or Logisim: the words of the instruction memory and of
// the data memory, from the first address of each, with no headers and nothing after the last.
#pragma once

#include "ld/state.h"

// Returns false if it reported an error.
bool build_images(Link *link, MemoryImages *images);
