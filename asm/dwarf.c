#include "asm/dwarf.h"

#include "asm/section.h"
#include "common/version.h"

#include "common/host/files.h"
#include <dwarf.h>

// A "special opcode" adds a row and advances both line and address, in one byte.
enum { LINE_BASE = -3, LINE_RANGE = 12, OPCODE_BASE = 13 };

uint32_t encode_leb128(uint8_t out[LONGEST_LEB128], int64_t value, bool is_signed,
                       uint32_t shortest) {
    for (uint32_t length = 1;; length++) {
        const uint8_t low = value & 0x7f;
        value = is_signed ? value >> 7 : (int64_t)((uint64_t)value >> 7);
        const bool done = length >= shortest && value == (is_signed && (low & 0x40) ? -1 : 0);
        out[length - 1] = done ? low : low | 0x80;
        if (done) {
            return length;
        }
    }
}

static void add_leb128(Arena *arena, Buffer *out, int64_t value, bool is_signed) {
    uint8_t encoded[LONGEST_LEB128];
    buffer_append(arena, out, encoded, encode_leb128(encoded, value, is_signed, 0));
}

static void add_operation(Arena *arena, Buffer *out, uint8_t opcode, int64_t operand) {
    vec_add(arena, out, opcode);
    add_leb128(arena, out, operand, opcode == DW_LNS_advance_line);
}

uint32_t dwarf_source_index(Assembler *as, const char *name) {
    MapEntry *entry = map_enter_text(as->arena, &as->table_file_names, name);
    if (!entry->value) {
        vec_add(as->arena, &as->source_table, (TableFile){.name = name});
        const uint32_t index = as->source_table.count - 1;
        entry->value = arena_copy(as->arena, &index, sizeof index);
    }
    return *(const uint32_t *)entry->value;
}

void dwarf_add_row(Assembler *as, LinePoint point) {
    Arena *arena = as->arena;
    LineSequence *lines = &as->section->lines;
    Buffer *out = &lines->program;
    const LinePoint last =
        out->count ? lines->last : (LinePoint){.file = 1, .line = 1, .is_statement = true};
    int64_t line_step = (int64_t)point.line - last.line;
    uint32_t address_step = as->section->bytes.count - lines->offset;
    if (point.file != last.file) {
        add_operation(arena, out, DW_LNS_set_file, point.file);
    }
    if (point.column != last.column) {
        add_operation(arena, out, DW_LNS_set_column, point.column);
    }
    if (point.is_statement != last.is_statement) {
        vec_add(arena, out, DW_LNS_negate_stmt);
    }
    if (point.ends_prologue) {
        vec_add(arena, out, DW_LNS_set_prologue_end);
    }
    if (line_step < LINE_BASE || line_step >= LINE_BASE + LINE_RANGE) {
        add_operation(arena, out, DW_LNS_advance_line, line_step);
        line_step = 0;
    }
    if (address_step >= (256 - OPCODE_BASE) / LINE_RANGE) {
        add_operation(arena, out, DW_LNS_advance_pc, address_step);
        address_step = 0;
    }
    vec_add(arena, out,
            (uint8_t)(line_step - LINE_BASE + (int64_t)LINE_RANGE * address_step + OPCODE_BASE));
    lines->offset = as->section->bytes.count;
    lines->last = point;
}

static void put_bytes(Assembler *as, const void *bytes, size_t size) {
    uint8_t *room = section_extend(as, size);
    if (room && size) {
        memcpy(room, bytes, size);
    }
}

#define PUT(...)                                                                                   \
    put_bytes(as, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void put_number(Assembler *as, uint32_t number, uint32_t size) {
    section_add_value(as, &(Value){.number = number}, size, R_MIPS_NONE);
}

static void put_leb128(Assembler *as, uint32_t number) {
    uint8_t encoded[LONGEST_LEB128];
    put_bytes(as, encoded, encode_leb128(encoded, number, false, 0));
}

static void put_string(Assembler *as, const char *text) {
    put_bytes(as, text, strlen(text) + 1);
}

static void put_address(Assembler *as, AsmSection *section, uint32_t offset) {
    section_add_value(as, &(Value){.symbol = &section->symbol, .number = offset}, 4, R_MIPS_NONE);
}

// A length comes before what it measures, so it is filled in afterwards.
static uint32_t begin_length(Assembler *as) {
    put_number(as, 0, 4);
    return as->section->bytes.count;
}

static void end_length(Assembler *as, uint32_t start) {
    Buffer *bytes = &as->section->bytes;
    if (!as->stopped && as->section->type != SHT_NOBITS) {
        write_u32(bytes->items + start - 4, bytes->count - start, as->options->big_endian);
    }
}

static const char *full_name(Assembler *as, const TableFile *file, const char *main_folder) {
    const char *name = file->name && *file->name ? file->name : "?";
    const bool needs_folder =
        file->folder && *file->folder && name[0] != '/' && !same_text(file->folder, main_folder);
    return needs_folder ? arena_printf(as->arena, "%s/%s", file->folder, name) : name;
}

// Version 5 counts files from 0, and describes its own columns. Earlier ones count from 1.
static void put_file_table(Assembler *as, const TableFiles *files, uint32_t version,
                           const char *folder) {
    if (version == 5) {
        PUT(1, DW_LNCT_path, DW_FORM_string, 1);
        put_string(as, folder);
        PUT(2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata);
        put_leb128(as, files->count);
    } else {
        PUT(0);
    }
    for (uint32_t i = version == 5 ? 0 : 1; i < files->count; i++) {
        put_string(as, full_name(as, &files->items[i], folder));
        put_bytes(as, "\0\0", version == 5 ? 1 : 3); // folder, time and size
    }
    put_bytes(as, "", version == 5 ? 0 : 1);
}

static void put_line_table(Assembler *as, const TableFiles *files, const char *folder) {
    const uint32_t version = files->count && files->items[0].name ? 5 : 3;
    const uint32_t unit = begin_length(as);
    put_number(as, version, 2);
    put_bytes(as, "\4", version == 5 ? 2 : 0); // the sizes of an address and a segment
    const uint32_t header = begin_length(as);
    put_bytes(as, "\1\1\1", version == 5 ? 3 : 2); // step sizes, and "rows are statements"
    PUT((uint8_t)LINE_BASE, LINE_RANGE, OPCODE_BASE, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1);
    put_file_table(as, files, version,
                   version == 5 && files->items[0].folder ? files->items[0].folder : folder);
    end_length(as, header);
    vec_each (entry, &as->sections) {
        AsmSection *section = *entry;
        if (section->lines.program.count && section != as->section) {
            PUT(0, 5, DW_LNE_set_address);
            put_address(as, section, 0);
            put_bytes(as, section->lines.program.items, section->lines.program.count);
            PUT(DW_LNS_advance_pc);
            put_leb128(as, section->bytes.count - section->lines.offset);
            PUT(0, 1, DW_LNE_end_sequence);
        }
    }
    end_length(as, unit);
}

static uint32_t enter(Assembler *as, const char *name) {
    section_switch(as, section_named(as, name));
    return as->section->bytes.count;
}

// gdb finds no lines without a compilation unit that gives the addresses of the code.
static void put_unit(Assembler *as, uint32_t line_table, const char *name, const char *folder) {
    VEC(AsmSection *) code = {0};
    vec_each (entry, &as->sections) {
        if (section_is_code(*entry) && (*entry)->bytes.count) {
            vec_add(as->arena, &code, *entry);
        }
    }
    const uint32_t ranges = code.count > 1 ? enter(as, ".debug_ranges") : 0;
    for (uint32_t i = 0; code.count > 1 && i < code.count; i++) {
        put_address(as, code.items[i], 0);
        put_address(as, code.items[i], code.items[i]->bytes.count);
    }
    put_bytes(as, "\0\0\0\0\0\0\0", code.count > 1 ? 8 : 0);

    const uint32_t abbreviations = enter(as, ".debug_abbrev");
    PUT(1, DW_TAG_compile_unit, DW_CHILDREN_no, DW_AT_stmt_list, DW_FORM_data4, DW_AT_low_pc,
        DW_FORM_addr);
    PUT(code.count > 1 ? DW_AT_ranges : DW_AT_high_pc,
        code.count > 1 ? DW_FORM_data4 : DW_FORM_addr);
    PUT(DW_AT_name, DW_FORM_string, DW_AT_comp_dir, DW_FORM_string, DW_AT_producer, DW_FORM_string,
        DW_AT_language, DW_FORM_data2, 0, 0, 0);

    enter(as, ".debug_info");
    const uint32_t unit = begin_length(as);
    put_number(as, 3, 2);
    put_address(as, section_named(as, ".debug_abbrev"), abbreviations);
    PUT(4, 1);
    put_address(as, section_named(as, ".debug_line"), line_table);
    if (code.count == 1) {
        put_address(as, code.items[0], 0);
        put_address(as, code.items[0], code.items[0]->bytes.count);
    } else if (code.count > 1) {
        put_number(as, 0, 4);
        put_address(as, section_named(as, ".debug_ranges"), ranges);
    } else {
        put_number(as, 0, 8);
    }
    put_string(as, name);
    put_string(as, folder);
    put_string(as, "mas " PRODUCT_VERSION);
    // The language tells "mrun --check" to expect a compiler's habits.
    put_number(as, as->compiled || as->has_compiler_lines ? DW_LANG_C99 : DW_LANG_Mips_Assembler,
               2);
    end_length(as, unit);
}

static bool has_contents(const Assembler *as, const char *name) {
    const AsmSection *section = map_get_text(&as->section_names, name);
    return section && section->bytes.count;
}

void dwarf_finish(Assembler *as) {
    const bool has_unit = has_contents(as, ".debug_info");
    if (has_contents(as, ".debug_line") ||
        (source_is_temporary(as) && (!as->compiler_table.count || as->options->sandbox))) {
        return;
    }
    if (has_unit && !as->has_compiler_lines) {
        dwarf_use_compiler_lines(as);
    }
    char folder[HOST_PATH_MAX];
    if (host_real_path(".", folder) != 0) {
        folder[0] = '\0';
    }
    const TableFiles *files = as->has_compiler_lines ? &as->compiler_table : &as->source_table;
    const uint32_t line_table = enter(as, ".debug_line");
    put_line_table(as, files, folder);
    if (!has_unit) {
        // After a preprocessor's line marker, the second name is the source that it read.
        const uint32_t first = !as->has_compiler_lines && as->follows_line_markers ? 2 : 1;
        put_unit(as, line_table,
                 full_name(as, &files->items[min_u64(first, files->count - 1)], folder), folder);
    }
}

void dwarf_use_compiler_lines(Assembler *as) {
    as->has_compiler_lines = true;
    vec_each (section, &as->sections) {
        (*section)->lines = (LineSequence){0};
    }
}
