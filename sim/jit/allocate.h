// Which MIPS registers live in host registers at each block.
#pragma once

#include "sim/jit/region.h"

// Fills in Jit.convention, from the registers that the code near the pc names most.
void choose_convention(Jit *jit);

// Finds the loops, and sets the map in each block's Context.
void allocate_registers(Region *region);
