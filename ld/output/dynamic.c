#include "ld/output/dynamic.h"

#include "ld/output/output.h"
#include "ld/relocate/patch.h"
#include "ld/state.h"

#include <libelf.h>

#define INTERPRETER "mrun"

typedef struct {
    Link *link;
    SymbolWriter symbols;
    VEC(Elf32_Rela) records;
    VEC(Elf32_Dyn) tags;
    Words hash;
    OutputSection *interp, *hash_section, *dynsym, *dynstr, *rela, *dynamic;
} Tables;

static bool is_exported(const Link *link, const Global *global) {
    switch (global->kind) {
    case GLOBAL_UNDEFINED: return false;
    case GLOBAL_PROVIDED: return !link->options->shared;
    case GLOBAL_IMPORTED: return false;
    default: return !global->is_hidden && !global->is_thread_local && !global->is_left_out;
    }
}

static void add_global(Tables *tables, Global *global) {
    if (!global->dynamic_index) {
        global->dynamic_index =
            symbol_writer_add(tables->link->arena, &tables->symbols, global->name,
                              output_symbol(tables->link, global));
    }
}

// A private label has no name that the loader knows, so it is given as a distance into its section.
static void add_symbols(Tables *tables) {
    Link *link = tables->link;
    vec_each (each, &link->layout->outputs) {
        OutputSection *section = *each;
        if (link->options->shared && section->area != AREA_DEBUG && section->pieces.count) {
            const Elf32_Sym symbol = {.st_value = section->address,
                                      .st_info = ELF32_ST_INFO(STB_LOCAL, STT_SECTION),
                                      .st_shndx = (Elf32_Section)section->index};
            section->dynamic_index = symbol_writer_add(link->arena, &tables->symbols, "", symbol);
        }
    }
    vec_each (global, &link->symbols->all) {
        if (is_exported(link, *global)) {
            add_global(tables, *global);
        }
    }
}

static void add_record(Tables *tables, const Patch *patch) {
    const Link *link = tables->link;
    const RelocResult *result = &patch->result;
    Global *global = patch->global;
    uint32_t symbol = 0;
    uint32_t addend = result->in.A;
    if (global && (is_outside(link, global) || is_exported(link, global))) {
        add_global(tables, global);
        symbol = global->dynamic_index;
    } else {
        // Any section will do, since a library moves as a whole. Its own is the clearest.
        const Input *input = patch->piece->input;
        const Piece *home =
            global ? global->piece : piece_of(input, &input->object->symbols.items[patch->symbol]);
        const OutputSection *section = (home ? home : patch->piece)->output;
        symbol = section->dynamic_index;
        addend = patch->target - section->address;
    }
    vec_add(link->arena, &tables->records,
            (Elf32_Rela){result->in.P, ELF32_R_INFO(symbol, result->def->type), (int32_t)addend});
}

// The counts, then a bucket for each hash value, then each symbol's link in its bucket's chain.
static void make_hash_table(Tables *tables) {
    const uint32_t count = tables->symbols.symbols.count;
    tables->hash.count = 2 + 2 * count;
    tables->hash.items = arena_array(tables->link->arena, uint32_t, tables->hash.count);
    tables->hash.items[0] = tables->hash.items[1] = count;
    uint32_t *buckets = tables->hash.items + 2;
    uint32_t *chains = buckets + count;
    for (uint32_t i = tables->symbols.private_count; i < count; i++) {
        const uint8_t *name =
            tables->symbols.strings.items + tables->symbols.symbols.items[i].st_name;
        uint32_t *bucket = &buckets[elf_hash((const char *)name) % count];
        chains[i] = *bucket;
        *bucket = i;
    }
}

static void add_tag(Tables *tables, int32_t tag, uint32_t value) {
    vec_add(tables->link->arena, &tables->tags, (Elf32_Dyn){tag, {value}});
}

static void add_name_tag(Tables *tables, int32_t tag, const char *name) {
    add_tag(tables, tag, buffer_add_string(tables->link->arena, &tables->symbols.strings, name));
}

static void add_address_tags(Tables *tables) {
    add_tag(tables, DT_HASH, tables->hash_section->address);
    add_tag(tables, DT_STRTAB, tables->dynstr->address);
    add_tag(tables, DT_SYMTAB, tables->dynsym->address);
    add_tag(tables, DT_STRSZ, tables->dynstr->size);
    add_tag(tables, DT_SYMENT, sizeof(Elf32_Sym));
    add_tag(tables, DT_RELA, tables->rela->address);
    add_tag(tables, DT_RELASZ, tables->rela->size);
    add_tag(tables, DT_RELAENT, sizeof(Elf32_Rela));
    add_tag(tables, DT_TEXTREL, 0);
    add_tag(tables, DT_NULL, 0);
}

static OutputSection *open_table(Link *link, const char *name, uint32_t type, uint32_t entry_size,
                                 const OutputSection *linked) {
    return add_output(link, (OutputSection){.name = name,
                                            .type = type,
                                            .flags = SHF_ALLOC,
                                            .address = link->layout->text_end,
                                            .align = 4,
                                            .area = AREA_TEXT,
                                            .entry_size = entry_size,
                                            .linked = linked});
}

static void fill_table(Link *link, OutputSection *section, void *contents, size_t size) {
    section->address = (uint32_t)align_up(link->layout->text_end, section->align);
    section->bytes = contents;
    section->size = (uint32_t)size;
    link->layout->text_end = (uint32_t)end_of(section);
}

// Symbols refer to sections by number, so the sections must exist before their contents do.
static void open_tables(Tables *tables) {
    Link *link = tables->link;
    tables->interp =
        link->options->shared ? NULL : open_table(link, ".interp", SHT_PROGBITS, 0, NULL);
    tables->dynstr = open_table(link, ".dynstr", SHT_STRTAB, 0, NULL);
    tables->dynsym = open_table(link, ".dynsym", SHT_DYNSYM, sizeof(Elf32_Sym), tables->dynstr);
    tables->hash_section = open_table(link, ".hash", SHT_HASH, sizeof(Elf32_Word), tables->dynsym);
    tables->rela = open_table(link, ".rela.dyn", SHT_RELA, sizeof(Elf32_Rela), tables->dynsym);
    tables->dynamic = open_table(link, ".dynamic", SHT_DYNAMIC, sizeof(Elf32_Dyn), tables->dynstr);
    number_sections(link);
}

static void fill_tables(Tables *tables) {
    Link *link = tables->link;
    const SymbolWriter *symbols = &tables->symbols;
    if (tables->interp) {
        fill_table(link, tables->interp, arena_printf(link->arena, INTERPRETER),
                   sizeof INTERPRETER);
    }
    fill_table(link, tables->dynstr, symbols->strings.items, symbols->strings.count);
    fill_table(link, tables->dynsym, symbols->symbols.items,
               symbols->symbols.count * sizeof(Elf32_Sym));
    tables->dynsym->info = symbols->private_count;
    fill_table(link, tables->hash_section, tables->hash.items,
               tables->hash.count * sizeof(Elf32_Word));
    fill_table(link, tables->rela, tables->records.items,
               tables->records.count * sizeof(Elf32_Rela));
    add_address_tags(tables);
    fill_table(link, tables->dynamic, tables->tags.items, tables->tags.count * sizeof(Elf32_Dyn));
}

void add_dynamic_tables(Link *link) {
    Tables tables = {.link = link,
                     .symbols = symbol_writer_new(link->arena, link->symbols->all.count)};
    open_tables(&tables);
    add_symbols(&tables);
    vec_each (patch, &link->patches->for_loader) {
        add_record(&tables, patch);
    }
    make_hash_table(&tables);
    vec_each (library, &link->files->libraries) {
        add_name_tag(&tables, DT_NEEDED, needed_name(*library));
    }
    if (link->options->soname) {
        add_name_tag(&tables, DT_SONAME, link->options->soname);
    }
    fill_tables(&tables);
}
