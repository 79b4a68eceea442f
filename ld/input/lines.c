// An object's line table has holes where the addresses go, like the rest of it. When we are first
// asked about an object, we link it by itself: its sections end to end, and only the line table
// patched. So the answers do not depend on the real link, which may have failed, have been
// stripped, or have text and data at the same addresses.
#include "ld/input/lines.h"

#include "common/diag/output.h"
#include "ld/state.h"

enum { GAP = 16 }; // so that a label at the end of one section is not at the start of the next

struct InputLines {
    Object object; // as if linked
    DebugInfo info;
};

static void place_alone(Arena *arena, Object *object) {
    object->sections = arena_copy(arena, object->sections, object->section_count * sizeof(Section));
    uint32_t address = GAP;
    for (uint32_t i = 1; i < object->section_count; i++) {
        Section *section = &object->sections[i];
        section->address = section->flags & SHF_ALLOC ? address : 0;
        address += section->address ? (uint32_t)align_up(section->size, GAP) + GAP : 0;
    }
    Elf32_Sym *symbols =
        arena_copy(arena, object->symbols.items, object->symbols.count * sizeof *symbols);
    for (uint32_t i = 1; i < object->symbols.count; i++) {
        if (symbols[i].st_shndx < SHN_LORESERVE) {
            symbols[i].st_value += object->sections[symbols[i].st_shndx].address;
        }
    }
    object->symbols.items = symbols;
}

static const uint8_t *patched_alone(Arena *arena, const Object *object, const Section *section) {
    uint8_t *bytes = arena_copy(arena, section->bytes, section->size);
    for (const Elf32_Rel *record = section->relocs;
         record && record < section->relocs + section->reloc_count; record++) {
        const uint32_t symbol = ELF32_R_SYM(record->r_info);
        if (ELF32_R_TYPE(record->r_info) == R_MIPS_32 && symbol < object->symbols.count &&
            (uint64_t)record->r_offset + 4 <= section->size) {
            uint8_t *word = bytes + record->r_offset;
            write_u32(word,
                      object->symbols.items[symbol].st_value + read_u32(word, object->big_endian),
                      object->big_endian);
        }
    }
    return bytes;
}

static Bytes debug_file(Link *link, const Object *object) {
    ElfFile file = {.arena = link->arena, .type = ET_EXEC, .big_endian = object->big_endian};
    for (uint32_t i = 1; i < object->section_count; i++) {
        const Section *section = &object->sections[i];
        if (section->bytes && starts_with(section->name, ".debug_")) {
            elf_add_section(&file, section->name,
                            (Elf32_Shdr){.sh_type = SHT_PROGBITS, .sh_size = section->size},
                            patched_alone(link->arena, object, section));
        }
    }
    // Without it, messages name the object file in place of the line.
    Diag quiet = diag_new(link->arena, "");
    Bytes bytes = {0};
    if (file.sections.count) {
        output_in_memory(&quiet, elf_write, &file, &bytes);
    }
    return bytes;
}

static struct InputLines *lines_of(Link *link, Input *input) {
    if (!input->lines) {
        struct InputLines *lines = input->lines = arena_new(link->arena, struct InputLines);
        lines->object = *input->object;
        place_alone(link->arena, &lines->object);
        lines->object.file = debug_file(link, &lines->object);
        lines->info.diag = link->diag;
        debuginfo_add(&lines->info, &lines->object, 0);
    }
    return input->lines;
}

static uint32_t address_alone(Link *link, const Piece *piece, uint32_t offset) {
    const Object *object = &lines_of(link, piece->input)->object;
    return object->sections[piece - piece->input->pieces].address + offset;
}

// The start-up routine's source is not on the user's computer, and must not be taken for theirs.
static bool has_source(const Link *link, const Input *input) {
    return input != link->files->startup;
}

Place place_in_piece(Link *link, const Piece *piece, uint32_t offset) {
    const bool may_have_line = !piece->common && has_source(link, piece->input);
    const Place place = may_have_line ? debuginfo_place(&lines_of(link, piece->input)->info,
                                                        address_alone(link, piece, offset))
                                      : (Place){0};
    return place.file ? place : (Place){.file = source_name(piece->input)};
}

Place place_of_symbol(Link *link, Input *input, uint32_t index) {
    if (!input->pieces || index >= input->object->symbols.count || !has_source(link, input)) {
        return (Place){.file = input_name(input)};
    }
    const Place place = object_symbol_place(link->diag, input->object, index);
    const Elf32_Sym *symbol = &input->object->symbols.items[index];
    const Piece *piece = piece_of(input, symbol);
    return place.line || !piece ? place : place_in_piece(link, piece, symbol->st_value);
}

const Label *label_in_piece(Link *link, const Piece *piece, uint32_t offset, uint32_t *beyond) {
    const uint32_t start = address_alone(link, piece, 0);
    const Label *label = offset <= piece->section->size
                             ? debuginfo_label_before(&piece->input->lines->info, start + offset)
                             : NULL;
    *beyond = label ? start + offset - label->address : 0;
    return label && label->address >= start ? label : NULL;
}

NamedPlace name_in_piece(Link *link, const Piece *piece, uint32_t offset) {
    if (piece->common) {
        return (NamedPlace){piece->common, offset};
    }
    uint32_t beyond = 0;
    const Label *label = label_in_piece(link, piece, offset, &beyond);
    return label ? (NamedPlace){label->name, beyond} : (NamedPlace){piece->section->name, offset};
}

const char *named_place_text(Link *link, NamedPlace place) {
    const bool negative = (int32_t)place.offset < 0;
    const uint32_t size = negative ? 0 - place.offset : place.offset;
    return size == 0 ? place.name
                     : arena_printf(link->arena, size < 10 ? "%s%c%u" : "%s%c0x%x", place.name,
                                    negative ? '-' : '+', size);
}
