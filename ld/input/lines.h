// From a place in an object file to its source line and label.
#pragma once

#include "common/elf/debuginfo.h"
#include "ld/input/input.h"

// "table+8"
typedef struct {
    const char *name;
    uint32_t offset;
} NamedPlace;

Place place_in_piece(Link *link, const Piece *piece, uint32_t offset);
Place place_of_symbol(Link *link, Input *input, uint32_t index);

// The last label of the piece that is not past the offset, or null. `*beyond` gets how far the
// offset lies past it.
const Label *label_in_piece(Link *link, const Piece *piece, uint32_t offset, uint32_t *beyond);
// By that label, or else by the section.
NamedPlace name_in_piece(Link *link, const Piece *piece, uint32_t offset);
const char *named_place_text(Link *link, NamedPlace place);
