// Checks that the inputs were built for one kind of machine, which the output is then for.
#pragma once

#include "ld/state.h"

// Returns false if it reported an error.
bool check_compatibility(Link *link);
