// The tables that mrun's loader reads to finish a link: the libraries that a file needs, the names
// that it offers and lacks, and the holes still to be filled. Each of these records (RELA) holds
// its whole addend, so the loader never has to pair a %hi with a %lo.
#pragma once

#include "ld/state.h"

void add_dynamic_tables(Link *link);
