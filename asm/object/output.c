#include "asm/object/output.h"

#include "asm/object/fixup.h"
#include "asm/object/lines.h"
#include "asm/source/dialect.h"

static bool is_exported(const Symbol *symbol) {
    return symbol->global || symbol->weak || symbol->kind == SYMBOL_UNDEFINED;
}

// A compiler's own labels are left out, as GNU as does. A student's are all worth showing.
static bool belongs_in_table(const Assembler *as, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_REGISTER || symbol->kind == SYMBOL_ALIAS) {
        return false;
    }
    if (symbol->relocated || symbol->global || symbol->weak) {
        return true;
    }
    const bool made_by_compiler =
        as->compiled && (symbol->name[0] == '$' || starts_with(symbol->name, ".L"));
    return symbol->kind != SYMBOL_UNDEFINED && !symbol->temporary && !made_by_compiler;
}

static bool is_unmarked_function(const Symbol *symbol) {
    return symbol->kind == SYMBOL_ADDRESS && section_is_code(symbol->section) &&
           symbol->type == STT_NOTYPE && !symbol->temporary &&
           (symbol->called || symbol->global || same_text(symbol->name, "main"));
}

static int compare_places(const void *left, const void *right) {
    const Symbol *a = *(const Symbol *const *)left;
    const Symbol *b = *(const Symbol *const *)right;
    return a->section != b->section ? order_of(a->section->index, b->section->index)
                                    : order_of((uint64_t)a->value, (uint64_t)b->value);
}

// For backtraces and gdb: a label that is called or global is a function, up to the next one.
static void mark_functions(Assembler *as) {
    VEC(Symbol *) functions = {0};
    vec_each (entry, &as->symbols->all) {
        if (is_unmarked_function(*entry) ||
            ((*entry)->type == STT_FUNC && (*entry)->kind == SYMBOL_ADDRESS)) {
            vec_add(as->arena, &functions, *entry);
        }
    }
    vec_sort(&functions, compare_places);
    for (uint32_t i = 0; i < functions.count; i++) {
        Symbol *function = functions.items[i];
        Symbol *const *next = &functions.items[i + 1];
        const int64_t end = i + 1 < functions.count && (*next)->section == function->section
                                ? (*next)->value
                                : function->section->bytes.count;
        function->type = STT_FUNC;
        if (function->size == 0 && end > function->value) {
            function->size = (uint32_t)(end - function->value);
        }
    }
}

static Elf32_Sym describe_symbol(const Symbol *symbol) {
    Elf32_Sym entry = {.st_value = (uint32_t)symbol->value,
                       .st_size = symbol->size,
                       .st_other = symbol->visibility};
    uint32_t type = symbol->type;
    switch (symbol->kind) {
    case SYMBOL_ADDRESS:
        entry.st_shndx = (uint16_t)symbol->section->index;
        type = (symbol->section->flags & SHF_TLS) && type != STT_SECTION ? STT_TLS : type;
        break;
    case SYMBOL_COMMON:
        entry.st_shndx = symbol->near_gp ? SHN_MIPS_SCOMMON : SHN_COMMON;
        type = STT_OBJECT;
        break;
    case SYMBOL_CONSTANT: entry.st_shndx = SHN_ABS; break;
    default: entry.st_value = 0; break;
    }
    const uint32_t binding = is_exported(symbol) ? STB_GLOBAL : STB_LOCAL;
    entry.st_info = (uint8_t)ELF32_ST_INFO(symbol->weak ? STB_WEAK : binding, type);
    return entry;
}

typedef struct {
    SymbolWriter table;
    Buffer lines;         // the contents of SYMBOL_LINES_SECTION
    uint32_t *file_names; // for each file in the line table, its name's offset in the strings
} SymbolOutput;

static void add_symbol(Assembler *as, SymbolOutput *out, Symbol *symbol) {
    symbol->index =
        symbol_writer_add(as->arena, &out->table, symbol->type == STT_SECTION ? "" : symbol->name,
                          describe_symbol(symbol));
    const Loc loc = symbol->defined_at;
    const AsmFile *file = file_of(as, loc.origin);
    uint32_t *name = &out->file_names[file->table_index];
    *name = *name ? *name : buffer_add_string(as->arena, &out->table.strings, file->name);
    uint8_t *entry = buffer_extend(as->arena, &out->lines, 8);
    write_u32(entry, loc.line && !source_is_temporary(as) ? *name : 0, as->options->big_endian);
    write_u32(entry + 4, loc.line + (uint32_t)file->line_shift, as->options->big_endian);
}

static SymbolOutput build_symbols(Assembler *as) {
    SymbolOutput out = {.table = symbol_writer_new(as->arena, as->symbols->all.count),
                        .file_names = arena_array(as->arena, uint32_t, as->origins->table.count)};
    memset(buffer_extend(as->arena, &out.lines, 8), 0, 8);
    if (as->compiled && as->lines->compiled_from) {
        const Elf32_Sym file = {.st_info = ELF32_ST_INFO(STB_LOCAL, STT_FILE), .st_shndx = SHN_ABS};
        symbol_writer_add(as->arena, &out.table, as->lines->compiled_from, file);
        memset(buffer_extend(as->arena, &out.lines, 8), 0, 8);
    }
    vec_each (section, &as->sections->all) {
        add_symbol(as, &out, &(*section)->symbol);
    }
    // ELF wants the private symbols first.
    vec_each (entry, &as->symbols->all) {
        if (!is_exported(*entry) && belongs_in_table(as, *entry)) {
            add_symbol(as, &out, *entry);
        }
    }
    vec_each (entry, &as->symbols->all) {
        if (is_exported(*entry) && belongs_in_table(as, *entry)) {
            add_symbol(as, &out, *entry);
        }
    }
    return out;
}

static void add_relocations(Assembler *as, ElfFile *file, const AsmSection *section,
                            const Words *order, uint32_t symbol_table) {
    Elf32_Rel *records = arena_array(as->arena, Elf32_Rel, order->count);
    for (uint32_t i = 0; i < order->count; i++) {
        const Fixup *fixup = &section->fixups.items[order->items[i]];
        records[i] = (Elf32_Rel){fixup->offset, ELF32_R_INFO(fixup->symbol->index, fixup->type)};
    }
    const Elf32_Shdr header = {.sh_type = SHT_REL,
                               .sh_flags = SHF_INFO_LINK,
                               .sh_size = order->count * sizeof *records,
                               .sh_link = symbol_table,
                               .sh_info = section->index,
                               .sh_addralign = 4,
                               .sh_entsize = sizeof *records};
    elf_add_section(file, arena_printf(as->arena, ".rel%s", section->name), header, records);
}

// The contents of WRITTEN_NAMES_SECTION.
static Bytes written_names(Assembler *as, const Words *orders) {
    Buffer names = {0};
    for (uint32_t i = 0; i < as->sections->all.count; i++) {
        const AsmSection *section = as->sections->all.items[i];
        for (uint32_t j = 0; (section->flags & SHF_ALLOC) && j < orders[i].count; j++) {
            const Symbol *written = section->fixups.items[orders[i].items[j]].written;
            write_u32(buffer_extend(as->arena, &names, 4), written->index, as->options->big_endian);
        }
    }
    return buffer_bytes(&names);
}

static uint32_t header_flags(const Assembler *as) {
    static const uint32_t architectures[] = {EF_MIPS_ARCH_1, EF_MIPS_ARCH_32, EF_MIPS_ARCH_32R2};
    static const uint32_t conventions[] = {0, EF_MIPS_CPIC, EF_MIPS_CPIC | EF_MIPS_PIC};
    return architectures[as->options->architecture] | EF_ABI_O32 | conventions[as->abicalls] |
           (as->uses_noreorder ? EF_MIPS_NOREORDER : 0);
}

static void add_notes(Assembler *as, ElfFile *file) {
    const uint32_t fp_abi = as->fp_abi                ? as->fp_abi
                            : as->uses_floating_point ? Val_GNU_MIPS_ABI_FP_DOUBLE
                                                      : Val_GNU_MIPS_ABI_FP_ANY;
    const Bytes flags = elf_abiflags(as->arena, file->flags, fp_abi);
    const Elf32_Shdr header = {.sh_type = SHT_ABIFLAGS,
                               .sh_flags = SHF_ALLOC,
                               .sh_size = (uint32_t)flags.size,
                               .sh_addralign = 8,
                               .sh_entsize = (uint32_t)flags.size};
    elf_add_section(file, ABIFLAGS_SECTION, header, flags.data);
    if (as->options->delay_slots == SLOTS_NONE) {
        elf_add_marks(file, MARK_NO_DELAY_SLOTS);
    }
}

// A reference to thread-local data that another file defines must say so, or GNU ld refuses it.
static void mark_thread_local_references(const AsmSection *section) {
    vec_each (fixup, &section->fixups) {
        if (fixup->type >= R_MIPS_TLS_DTPMOD32 && fixup->type <= R_MIPS_TLS_TPREL_LO16 &&
            fixup->symbol->kind == SYMBOL_UNDEFINED) {
            fixup->symbol->type = STT_TLS;
        }
    }
}

ElfFile output_object(Assembler *as) {
    ElfFile file = {.arena = as->arena,
                    .type = ET_REL,
                    .big_endian = as->options->big_endian,
                    .flags = header_flags(as)};
    Words *orders = arena_array(as->arena, Words, as->sections->all.count);
    for (uint32_t i = 0; i < as->sections->all.count; i++) {
        AsmSection *section = as->sections->all.items[i];
        orders[i] = fixups_in_elf_order(as, section);
        mark_thread_local_references(section);
        const Elf32_Shdr header = {.sh_type = section->type,
                                   .sh_flags = section->flags,
                                   .sh_addr = section->address,
                                   .sh_size = section->bytes.count,
                                   .sh_addralign = section->align,
                                   .sh_entsize = section->entry_size};
        section->index = elf_add_section(&file, section->name, header, section->bytes.items);
    }
    add_notes(as, &file);
    if (!as->compiled) {
        mark_functions(as);
    }
    const SymbolOutput symbols = build_symbols(as);
    const uint32_t symbol_table = file.sections.count + 1;
    elf_add_symbols(&file, &symbols.table);
    for (uint32_t i = 0; i < as->sections->all.count; i++) {
        if (orders[i].count) {
            add_relocations(as, &file, as->sections->all.items[i], &orders[i], symbol_table);
        }
    }
    elf_add_own_section(&file, SYMBOL_LINES_SECTION, buffer_bytes(&symbols.lines));
    elf_add_own_section(&file, WRITTEN_NAMES_SECTION, written_names(as, orders));
    elf_add_own_section(&file, DIALECT_SECTION, dialect_encode(as->arena, &as->dialect->notes));
    return file;
}
