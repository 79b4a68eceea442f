// Translates a region's blocks, and the branches, calls and returns that end them.
#pragma once

#include "sim/jit/state.h"

// Gives the instruction at the machine's pc a block with an `entry`. The code still has to be
// committed.
Block *translate(Jit *jit, Op *op);
