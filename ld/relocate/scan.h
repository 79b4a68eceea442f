// The first look at the relocation records, which needs no addresses.
#pragma once

#include "ld/state.h"

// In Piece.partners, for a record that is not half of a pair.
#define NO_PARTNER UINT32_MAX

// Checks each record of each piece that is in the output, and pairs each %hi with its %lo.
void scan_relocations(Link *link);
