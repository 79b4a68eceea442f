// Reads the files of the command line one by one, and enters the symbols of each.
#pragma once

#include "ld/state.h"

// Returns false if some file could not be used.
bool enter_inputs(Link *link);
