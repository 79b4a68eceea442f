// Whether the inputs were built for the same machine, and so what kind of machine the output is
// for.
#pragma once

#include "ld/state.h"

// Returns false if it reported an error.
bool check_compatibility(Link *link);
