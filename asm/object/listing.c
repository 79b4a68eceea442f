#include "asm/object/listing.h"

#include "asm/object/emitted.h"
#include "asm/object/fixup.h"
#include "asm/source/dialect.h"
#include "common/elf/reloc.h"
#include "common/isa/disasm.h"

enum { BYTES_PER_ROW = 8, MOST_DATA_ROWS = 4 };

typedef struct {
    Assembler *as;
    Buffer text;
    Map cursors; // for each Source, by its fields before `size`: the last line shown
    const Source *source;
    const AsmSection *section;
} Listing;

#define PRINT(...) buffer_printf(listing->as->arena, &listing->text, __VA_ARGS__)

// Shows the lines of a file up to this one, after the lines that included it.
static void show_lines(Listing *listing, Loc loc) {
    Assembler *as = listing->as;
    while (as->origins->all.items[loc.origin].macro) {
        loc = as->origins->all.items[loc.origin].parent;
    }
    Source *source = file_of(as, loc.origin)->source;
    if (!map_get(&listing->cursors, source, offsetof(Source, size))) {
        if (as->origins->all.items[loc.origin].parent.line) {
            show_lines(listing, as->origins->all.items[loc.origin].parent);
        }
        map_enter(as->arena, &listing->cursors, source, offsetof(Source, size))->value =
            arena_new(as->arena, uint32_t);
    }
    uint32_t *shown = map_get(&listing->cursors, source, offsetof(Source, size));
    if (*shown < loc.line && source != listing->source) {
        PRINT("%s%s:\n", listing->source ? "\n" : "", source->name);
        listing->source = source;
    }
    while (*shown < loc.line) {
        ++*shown;
        const char *line = text_printable(as->arena, source_line(as->arena, source, *shown));
        PRINT("%5u%s%s\n", *shown, *line ? "  " : "", line);
    }
}

static const Fixup *hole_at(const AsmSection *section, uint32_t offset) {
    const uint32_t count = vec_count_at_most(&section->fixups, offset, offset);
    const Fixup *last = count ? &section->fixups.items[count - 1] : NULL;
    return last && last->offset == offset ? last : NULL;
}

static const char *sum_text(Arena *arena, const char *name, int32_t addend) {
    return addend ? arena_printf(arena, "%s%+d", name, addend) : name;
}

// The hole as the programmer would write it: "%hi(table+4)".
static const char *hole_text(Arena *arena, const Fixup *hole) {
    const RelocDef *def = reloc_by_type(hole->type);

    const char *sum = sum_text(
        arena, hole->written->name,
        (int32_t)((uint32_t)fixup_written_addend(hole) + (def->part == PART_BRANCH ? 4 : 0)));
    return *def->operator_name ? arena_printf(arena, "%%%s(%s)", def->operator_name, sum) : sum;
}

static const char *remark(Listing *listing, const Emitted *item, const Insn *insn, uint32_t word) {
    switch (item->kind) {
    case EMITTED_SLOT_NOP: return "inserted: delay slot";
    case EMITTED_HAZARD_NOP: return "inserted: MIPS I hazard";
    case EMITTED_MOVED: return "moved here: delay slot";
    default: break;
    }
    const bool as_written =
        same_text(word == NOP_WORD ? "nop" : isa_insns[insn->id].mnemonic, item->head->name);
    return as_written ? "" : arena_printf(listing->as->arena, "from %s", item->head->name);
}

static void show_instruction(Listing *listing, const Emitted *item) {
    Assembler *as = listing->as;
    const uint32_t address = item->section->address + item->offset;
    const uint32_t word =
        read_u32(item->section->bytes.items + item->offset, as->options->big_endian);
    const Fixup *hole = hole_at(item->section, item->offset);
    const InsnText text =
        hole ? disassemble_with_hole(word, hole_text(as->arena, hole)) : disassemble(word, address);
    Insn insn = {0};
    insn_decode(word, &insn);
    const char *note = remark(listing, item, &insn, word);
    if (hole) {
        note = arena_printf(as->arena, "%s%shole: %s", note, *note ? "; " : "",
                            reloc_by_type(hole->type)->name);
    }
    PRINT("         %08x  %08x  %-*s%s%s\n", address, word, *note ? 32 : 0, text.text,
          *note ? " " : "", note);
    if (as->options->listing == LISTING_WITH_FIELDS) {
        PRINT("%29s%s  (%s addressing)\n", "", insn_bit_fields(word).text,
              insn_addressing_mode(insn.id));
    }
}

static void show_data(Listing *listing, const Emitted *item) {
    const AsmSection *section = item->section;
    const uint32_t end = item->offset + item->size;
    uint32_t at = item->offset;
    for (uint32_t row = 0; at < end && row < MOST_DATA_ROWS && section->type != SHT_NOBITS; row++) {
        const Fixup *hole = hole_at(section, at);
        PRINT("         %08x ", section->address + at);
        for (uint32_t count = 0; at < end && count < (hole ? 4 : BYTES_PER_ROW) &&
                                 (count == 0 || !hole_at(section, at));
             count++) {
            PRINT(" %02x", section->bytes.items[at++]);
        }
        if (hole) {
            PRINT("  %-29s hole: %s", hole_text(listing->as->arena, hole),
                  reloc_by_type(hole->type)->name);
            row--; // a hole is always shown, so its row does not count
        }
        PRINT("\n");
    }
    if (at < end) {
        PRINT("         %08x  ... %u%s byte%s\n", section->address + at, end - at,
              at > item->offset ? " more" : "", plural(end - at));
    }
}

static void show_sections(Listing *listing) {
    PRINT("\nSections\n  %-24s %8s %6s  %s\n", "name", "size", "align", "holds");
    vec_each (entry, &listing->as->sections->all) {
        const AsmSection *section = *entry;
        if (section->flags & SHF_ALLOC) {
            PRINT("  %-24s %8u %6u  %s\n", section->name, section->bytes.count, section->align,
                  section_is_code(section)      ? "code"
                  : section->type == SHT_NOBITS ? "zeroed data"
                  : section->flags & SHF_WRITE  ? "data"
                                                : "constants");
        }
    }
}

static void show_symbols(Listing *listing) {
    PRINT("\nSymbol table\n  %-24s %-8s  %-8s %s\n", "name", "value", "scope", "section");
    vec_each (entry, &listing->as->symbols->all) {
        const Symbol *symbol = *entry;
        if (symbol->index) {
            const char *scope = symbol->weak                                         ? "weak"
                                : symbol->global || symbol->kind == SYMBOL_UNDEFINED ? "global"
                                                                                     : "private";
            const char *home = symbol->kind == SYMBOL_ADDRESS    ? symbol->section->name
                               : symbol->kind == SYMBOL_CONSTANT ? "none: a constant"
                               : symbol->kind == SYMBOL_COMMON
                                   ? "common: the linker makes room"
                                   : "undefined: another file must define it";
            PRINT("  %-24s %08x  %-8s %s\n", symbol->name,
                  symbol->kind == SYMBOL_COMMON ? 0 : (uint32_t)symbol->value, scope, home);
        }
    }
}

static void show_relocations(Listing *listing) {
    Arena *arena = listing->as->arena;
    PRINT("\nRelocation records\n  %-12s %-8s  %-16s %s\n", "section", "offset", "type", "symbol");
    vec_each (entry, &listing->as->sections->all) {
        vec_each (hole, &(*entry)->fixups) {
            if ((*entry)->flags & SHF_ALLOC) {
                PRINT("  %-12s %08x  %-16s %s", (*entry)->name, hole->offset,
                      reloc_by_type(hole->type)->name,
                      sum_text(arena, hole->symbol->name, hole->addend));
                PRINT(hole->symbol == hole->written ? "\n" : " (%s)\n", hole->written->name);
            }
        }
    }
}

static void show_dialect(Listing *listing) {
    Arena *arena = listing->as->arena;
    const DialectNotes *notes = &listing->as->dialect->notes;
    const DialectChoice reading = dialect_of_source(notes);
    PRINT("\nDialect\n");
    if (reading.tool != COMPAT_NONE) {
        PRINT("  The source is read as by %s.\n",
              text_printable(arena, text_of(dialect_in_words(arena, notes, reading))));
    }
    PRINT("  Floats and arguments are as in %s.\n",
          text_printable(arena, text_of(dialect_in_words(arena, notes, dialect_of_run(notes)))));
}

Buffer listing_format(Assembler *as) {
    Listing *listing = &(Listing){.as = as};
    vec_each (item, &as->emitted->all) {
        show_lines(listing, item->loc);
        if (item->section != listing->section) {
            PRINT("         in %s:\n", item->section->name);
            listing->section = item->section;
        }
        if (item->kind == EMITTED_DATA) {
            show_data(listing, item);
        } else {
            show_instruction(listing, item);
        }
    }
    show_lines(listing,
               (Loc){.line = source_line_count(as->arena, as->origins->files.items[0].source)});
    show_dialect(listing);
    show_sections(listing);
    show_symbols(listing);
    show_relocations(listing);
    return listing->text;
}
