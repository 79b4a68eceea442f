// Which registers are known to hold multiples of 4.
#pragma once

#include "sim/jit/region.h"

// Sets `aligned` in each block's Context. The loops must have been found.
void plan_alignment(Region *region);

// What is known once an instruction has completed.
RegisterSet alignment_after(const Op *op, RegisterSet aligned);
