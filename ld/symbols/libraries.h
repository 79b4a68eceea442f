// Libraries are asked for the names that are still missing once all the objects have been entered,
// and for those that their members need in turn. So their order does not matter.
#pragma once

#include "ld/input/input.h"

void offer_archive(Link *link, Archive *archive, uint32_t position);
void offer_library(Link *link, Input *library);

// Whether an archive is the first to offer the name.
bool is_offered(const Link *link, const char *name);

// Returns false if it reported an error.
bool search_libraries(Link *link);
