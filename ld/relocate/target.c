// Naming a relocation's target as the source named it.
#include "ld/relocate/patch.h"

static bool names_place_in(const Input *input, const Elf32_Sym *symbol, const Piece *home) {
    return symbol_is_label(symbol) && piece_of(input, symbol) == home;
}

// The label that the source named, as far as the object shows it. Another assembler's does so only
// where the target lies inside a function or a variable whose size is known.
static NamedPlace written_name(Link *link, const Patch *patch, const Piece *home, uint32_t offset) {
    const Input *input = patch->piece->input;
    const SymbolTable *table = &input->object->symbols;
    if (patch->written < table->count &&
        names_place_in(input, &table->items[patch->written], home)) {
        return (NamedPlace){symbol_name(table, patch->written),
                            offset - table->items[patch->written].st_value};
    }
    uint32_t inside = 0;
    const Label *label = label_in_piece(link, home, offset, &inside);
    const bool is_certain = label && inside < label->size &&
                            (input->object->compiled || !patch->piece->section->written_names);
    return is_certain ? (NamedPlace){label->name, inside}
                      : (NamedPlace){home->section->name, offset};
}

// An assembler writes a private label as its section plus an addend. We give it its name back.
NamedPlace target_of(Link *link, const Patch *patch) {
    const SymbolTable *table = &patch->piece->input->object->symbols;
    const Elf32_Sym *symbol = &table->items[patch->symbol];
    const Piece *home = piece_of(patch->piece->input, symbol);
    const uint32_t destination = patch_destination(patch);
    if (patch->global || symbol_is_label(symbol)) {
        return (NamedPlace){patch->global ? patch->global->name : symbol_name(table, patch->symbol),
                            patch->result.in.A + (destination - patch->target)};
    }
    return home ? written_name(link, patch, home, destination - home->address)
                : (NamedPlace){"0", destination};
}

const char *label_at_target(Link *link, const Patch *patch) {
    const Input *input = patch->piece->input;
    const Piece *home =
        patch->global ? NULL : piece_of(input, &input->object->symbols.items[patch->symbol]);
    if (!home || target_of(link, patch).name != home->section->name) {
        return NULL;
    }
    const NamedPlace place = name_in_piece(link, home, patch_destination(patch) - home->address);
    return place.offset == 0 && place.name != home->section->name ? place.name : NULL;
}
