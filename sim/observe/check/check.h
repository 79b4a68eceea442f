// --check: stops at a broken calling convention, or at a use of a value that was never set.
#pragma once

#include "sim/observe/step/step.h"

// For a machine that has not yet run.
Observer check_observer(Machine *machine, Arena *arena);
