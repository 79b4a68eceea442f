// Errors about names, and the search for the one that the user meant.
#pragma once

#include "ld/symbols/resolve.h"

void report_duplicate(Link *link, const Global *first, Input *input, uint32_t index);

// Adds to the error just reported about a name that nothing defines. `user` may be null.
void suggest_definition(Link *link, const char *name, const Input *user);
