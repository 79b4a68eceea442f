// Names, and what the source makes of them: labels, constants and aliases.
#pragma once

#include "asm/assembler.h"

Symbol *symbol_create(Assembler *as, MapEntry *entry);

static inline Symbol *symbol_intern(Assembler *as, const char *text, uint32_t length) {
    MapEntry *entry = map_enter(as->arena, &as->names, text, length);
    return LIKELY(entry->value) ? entry->value : symbol_create(as, entry);
}

// The same, but quicker for mnemonics and registers. SHORT_WORD bytes must be readable at `text`.
static inline Symbol *symbol_intern_short(Assembler *as, const char *text, uint32_t length) {
    if (length > SHORT_WORD) {
        return symbol_intern(as, text, length);
    }
    uint64_t letters;
    memcpy(&letters, text, sizeof letters);
    letters = HOST_IS_BIG_ENDIAN ? letters >> 8 * (SHORT_WORD - length)
                                 : letters << 8 * (SHORT_WORD - length);
    RecentWord *recent =
        &as->recent_words[(letters ^ letters >> 29) * UINT64_C(0x9e3779b97f4a7c15) >>
                          (64 - RECENT_WORD_BITS)];
    if (UNLIKELY(recent->letters != letters)) {
        *recent = (RecentWord){letters, symbol_intern(as, text, length)};
    }
    return recent->symbol;
}

Symbol *symbol_named(Assembler *as, const char *name);
Meaning *symbol_meaning(Assembler *as, Symbol *symbol);

void symbol_define_label(Assembler *as, Symbol *symbol, Loc loc);
void symbol_assign(Assembler *as, Symbol *symbol, const Value *value, Loc loc);

// From here on the name is replaced by the text, as after .eqv.
void symbol_define_text(Assembler *as, Symbol *symbol, Text text, Loc loc);

// Reports it, and returns false, if the symbol already has a definition.
bool symbol_may_define(Assembler *as, const Symbol *symbol, Loc loc);

// "1:" may be defined many times. "1b" means the last one, and "1f" the next.
void symbol_define_numbered(Assembler *as, Text digits, Loc loc);
Value symbol_numbered_value(Assembler *as, Text reference, Loc loc);

// What the symbol stands for in an expression here.
void symbol_value(Assembler *as, Symbol *symbol, Loc loc, Value *value);

// The same symbol at the end of the previous pass, if it was defined there. Either way, the pass
// will be repeated until the answer is right.
const Symbol *symbol_in_hindsight(Assembler *as, Symbol *symbol, bool in_distance);

// Uses that came before any definition are all that is left to settle. They mean the first one.
void symbols_restore_first_values(Assembler *as);

// A section's name stands for its start, as in clang's ".4byte .debug_abbrev".
void symbols_name_sections(Assembler *as);

// Gives each alias its target's definition, where there is one by now.
void symbols_resolve_aliases(Assembler *as);

// A symbol that was wanted early and has turned out other than this pass assumed, or null.
const Symbol *symbols_first_surprise(const Assembler *as);

// Applies --export.
void symbols_restrict_exports(Assembler *as);
