// The program headers, which are all that a loader reads. A PT_LOAD segment is a run of
// neighbouring sections, to be mapped with one set of permissions.
#pragma once

#include "ld/state.h"

// Also gives each section its offset in the file. Returns false if it reported an error.
bool plan_segments(Link *link, ElfFile *file);
