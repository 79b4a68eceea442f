// Symbol resolution: each global name gets one definition.
//
// All the objects are entered first. Only then are the libraries asked for the names that are still
// missing, and for those that their members need in turn, so their order does not matter.
#include "ld/state.h"

enum { BATCH = 64 };

// A definition that a library could supply.
typedef struct Offer {
    struct Offer *next; // of the same name
    Archive *archive;
    Input *shared;
    uint32_t where; // the member's offset, or the index in the shared library's symbols
    uint32_t position;
} Offer;

typedef struct {
    const char *text;
    uint32_t length, hash;
} Name;

static Name hashed(const char *text) {
    const size_t length = strlen(text);
    return (Name){text, (uint32_t)length, map_hash((const uint8_t *)text, length)};
}

// The name is copied next to its Global, so that one trip to memory fetches both.
static Global *enter_global(Link *link, Name name) {
    MapEntry *entry =
        map_enter_hashed(link->arena, &link->globals_by_name, name.text, name.length, name.hash);
    if (!entry->value) {
        Global *global = arena_alloc(link->arena, sizeof *global + name.length + 1);
        entry->key = global->name = memcpy(global + 1, name.text, name.length);
        entry->value = global;
        vec_add(link->arena, &link->globals, global);
    }
    return entry->value;
}

static void note_use(Link *link, Global *global, const Input *user, bool weak) {
    const bool first_need = !weak && !global->is_needed;
    if (first_need || (!global->first_user && !global->is_needed)) {
        global->first_user = user;
        if (global->kind <= GLOBAL_EXTERN) {
            vec_add(link->arena, &link->wanted, global);
        }
    }
    global->is_needed |= !weak;
}

Global *require_symbol(Link *link, const char *name) {
    Global *global = enter_global(link, hashed(name));
    note_use(link, global, NULL, false);
    return global;
}

static GlobalKind kind_of(const Input *input, const Elf32_Sym *symbol) {
    switch (symbol->st_shndx) {
    case SHN_UNDEF:
    case SHN_MIPS_SUNDEFINED: return GLOBAL_UNDEFINED;
    case SHN_MIPS_SCOMMON: return GLOBAL_EXTERN;
    case SHN_COMMON: return GLOBAL_COMMON;
    default: break;
    }
    // A section group holds something that many files may each have a copy of.
    const Piece *piece = piece_of(input, symbol);
    const bool one_of_many = piece && (piece->section->flags & SHF_GROUP);
    return ELF32_ST_BIND(symbol->st_info) != STB_GLOBAL || one_of_many ? GLOBAL_WEAK
                                                                       : GLOBAL_DEFINED;
}

static void define(Global *global, GlobalKind kind, Input *input, uint32_t index) {
    const Elf32_Sym *symbol = &input->object->symbols.items[index];
    global->kind = (uint8_t)kind;
    global->definer = input;
    global->index = index;
    global->info = symbol->st_info;
    global->piece = piece_of(input, symbol);
    global->value = symbol->st_value;
    global->size = symbol->st_size;
    const uint32_t flags = global->piece ? global->piece->section->flags : 0;
    global->is_thread_local = flags & SHF_TLS;
    global->is_pic_code = is_code(flags) && (input->object->flags & EF_MIPS_PIC);
}

// Files that set room aside under one name share it, and it is as large as any of them asks.
static void define_common(Global *global, GlobalKind kind, Input *input, uint32_t index) {
    const Elf32_Sym *symbol = &input->object->symbols.items[index];
    const bool was_common = global->kind == GLOBAL_EXTERN || global->kind == GLOBAL_COMMON;
    const uint32_t size = (uint32_t)max_u64(was_common ? global->size : 0, symbol->st_size);
    if (kind > global->kind) {
        define(global, kind, input, index);
    } else if (!was_common) {
        return;
    }
    global->size = size;
    global->align = (uint32_t)max_u64(global->align, symbol->st_value);
}

static void check_symbol(Link *link, const Input *input, const Elf32_Sym *symbol,
                         const char *name) {
    const bool common = symbol->st_shndx == SHN_COMMON || symbol->st_shndx == SHN_MIPS_SCOMMON;
    if (ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC) {
        diag_error(link->diag, "%s: '%s' is an indirect function (ifunc), which is not supported",
                   input_name(input), name);
    } else if (common && same_text(name, "__gnu_lto_slim")) {
        diag_error(link->diag, "%s holds no machine code; compile it without -flto",
                   input_name(input));
    } else if (common ? symbol->st_value && !is_power_of_two(symbol->st_value)
                      : symbol->st_shndx >= SHN_LORESERVE && symbol->st_shndx != SHN_ABS &&
                            symbol->st_shndx != SHN_MIPS_SUNDEFINED) {
        diag_error(link->diag, "%s is damaged: '%s' has a bad section or alignment",
                   input_name(input), name);
    }
}

static Global *enter_symbol(Link *link, Input *input, uint32_t index, Name name) {
    const Elf32_Sym *symbol = &input->object->symbols.items[index];
    Global *global = enter_global(link, name);
    const GlobalKind kind = kind_of(input, symbol);
    const uint32_t visibility = ELF32_ST_VISIBILITY(symbol->st_other);
    check_symbol(link, input, symbol, global->name);
    global->is_hidden |= visibility == STV_HIDDEN || visibility == STV_INTERNAL;
    if (kind == GLOBAL_UNDEFINED || kind == GLOBAL_EXTERN) {
        note_use(link, global, input, symbol_is_weak(symbol));
    }
    if (kind == GLOBAL_EXTERN || kind == GLOBAL_COMMON) {
        define_common(global, kind, input, index);
    } else if (kind > global->kind) {
        define(global, kind, input, index);
    } else if (kind == GLOBAL_DEFINED && (symbol->st_shndx != SHN_ABS || global->piece ||
                                          global->value != symbol->st_value)) {
        report_duplicate(link, global, input, index);
    }
    return global;
}

// In a large link, looking names up one at a time would be mostly waiting for memory.
static void enter_batch(Link *link, Input *input, const uint32_t *indexes, uint32_t count) {
    Map *map = &link->globals_by_name;
    Name names[BATCH];
    map_reserve(link->arena, map, map->count + count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = hashed(symbol_name(&input->object->symbols, indexes[i]));
        map_prefetch_slot(map, names[i].hash);
    }
    for (uint32_t i = 0; i < count; i++) {
        map_prefetch_contents(map, names[i].hash);
    }
    for (uint32_t i = 0; i < count; i++) {
        input->globals[indexes[i]] = enter_symbol(link, input, indexes[i], names[i]);
    }
}

void enter_symbols(Link *link, Input *input) {
    const SymbolTable *table = &input->object->symbols;
    input->globals = arena_array(link->arena, Global *, table->count);
    for (uint32_t next = 1; next < table->count;) {
        uint32_t indexes[BATCH];
        uint32_t count = 0;
        for (; next < table->count && count < BATCH; next++) {
            if (!symbol_is_private(&table->items[next])) {
                indexes[count++] = next;
            }
        }
        enter_batch(link, input, indexes, count);
    }
}

// Offers of one name form a ring in the order of the command line. The map holds the last.
static void add_offer(Link *link, Name name, Offer offer) {
    MapEntry *entry =
        map_enter_hashed(link->arena, &link->offers, name.text, name.length, name.hash);
    Offer *last = entry->value;
    Offer *added = arena_new(link->arena, Offer);
    *added = offer;
    added->next = last ? last->next : added;
    if (last) {
        last->next = added;
    }
    entry->value = added;
}

void offer_archive(Link *link, Archive *archive, uint32_t position) {
    map_reserve(link->arena, &link->offers, link->offers.count + archive->symbols.count);
    for (uint32_t first = 0; first < archive->symbols.count; first += BATCH) {
        const ArchiveSymbol *symbols = archive->symbols.items + first;
        const uint64_t count = min_u64(BATCH, archive->symbols.count - first);
        Name names[BATCH];
        for (uint32_t i = 0; i < count; i++) {
            names[i] = hashed(symbols[i].name);
            map_prefetch_slot(&link->offers, names[i].hash);
        }
        for (uint32_t i = 0; i < count; i++) {
            add_offer(
                link, names[i],
                (Offer){.archive = archive, .where = symbols[i].member, .position = position});
        }
    }
}

void offer_library(Link *link, Input *library) {
    const SymbolTable *table = &library->object->dynamic.symbols;
    for (uint32_t i = 1; i < table->count; i++) {
        const Elf32_Sym *symbol = &table->items[i];
        if (symbol_is_private(symbol)) {
            continue;
        }
        if (symbol->st_shndx != SHN_UNDEF) {
            add_offer(link, hashed(symbol_name(table, i)), (Offer){.shared = library, .where = i});
        } else if (!link->options->shared) {
            note_use(link, enter_global(link, hashed(symbol_name(table, i))), library,
                     symbol_is_weak(symbol));
        }
    }
}

bool is_offered(const Link *link, const char *name) {
    const Offer *last = map_get_text(&link->offers, name);
    return last && last->next->archive;
}

static bool pull_member(Link *link, const Offer *offer, const Global *global) {
    MapEntry *taken =
        map_enter(link->arena, &offer->archive->taken, &offer->where, sizeof offer->where);
    if (taken->value) {
        return true;
    }
    taken->value = offer->archive;
    ArchiveMember member;
    Input *input = archive_member(link->diag, offer->archive, offer->where, &member)
                       ? add_object(link, member.name, member.contents, offer->position)
                       : NULL;
    if (input) {
        input->pulled_for = global;
    }
    return input;
}

// An archive's index does not tell a definition from an .extern of the same name, so an .extern is
// satisfied only by a member that really defines it.
static bool really_defines(Link *link, const Archive *archive, uint32_t offset, const char *name) {
    ArchiveMember member;
    const Object *object = archive_member(link->diag, archive, offset, &member)
                               ? object_read(link->diag, member.name, member.contents)
                               : NULL;
    for (uint32_t i = 1; object && i < object->symbols.count; i++) {
        const Elf32_Sym *symbol = &object->symbols.items[i];
        if (!symbol_is_private(symbol) && same_text(symbol_name(&object->symbols, i), name)) {
            return symbol->st_shndx != SHN_MIPS_SCOMMON;
        }
    }
    return false;
}

static bool accept_offer(Link *link, const Offer *offer, Global *global) {
    if (offer->shared) {
        global->kind = GLOBAL_IMPORTED;
        global->definer = offer->shared;
        global->index = offer->where;
        global->value = global->size = 0;
        return true;
    }
    const bool worth_pulling =
        global->is_needed && (global->kind == GLOBAL_UNDEFINED ||
                              really_defines(link, offer->archive, offer->where, global->name));
    return !worth_pulling || pull_member(link, offer, global);
}

static bool lacks_definition(const Global *global) {
    return global->kind == GLOBAL_UNDEFINED || global->kind == GLOBAL_EXTERN;
}

bool search_libraries(Link *link) {
    if (link->offers.count == 0) {
        return true;
    }
    for (; link->wanted_done < link->wanted.count; link->wanted_done++) {
        Global *global = link->wanted.items[link->wanted_done];
        const Offer *last =
            lacks_definition(global) ? map_get_text(&link->offers, global->name) : NULL;
        const Offer *offer = last ? last->next : NULL;
        for (; offer && lacks_definition(global); offer = offer == last ? NULL : offer->next) {
            if (!accept_offer(link, offer, global)) {
                return false;
            }
        }
    }
    return true;
}

// A stand-in that lets the linker, and nobody else, refer to a place that has no global name.
Global *new_alias(Link *link, const char *name, Piece *piece, uint32_t offset) {
    Global *alias = arena_new(link->arena, Global);
    *alias = (Global){.name = name, .kind = GLOBAL_DEFINED, .piece = piece, .value = offset};
    alias->definer = piece ? piece->input : NULL;
    alias->is_pic_code = piece && (piece->input->object->flags & EF_MIPS_PIC);
    return alias;
}

Globals private_labels(Link *link, const char *name) {
    Globals found = {0};
    vec_each (input, &link->inputs) {
        const SymbolTable *table = &(*input)->object->symbols;
        for (uint32_t i = 1; i < table->count; i++) {
            const Elf32_Sym *symbol = &table->items[i];
            if (symbol_is_private(symbol) && symbol_is_label(symbol) && piece_of(*input, symbol) &&
                same_text(symbol_name(table, i), name)) {
                vec_add(link->arena, &found,
                        new_alias(link, name, piece_of(*input, symbol), symbol->st_value));
                (*vec_last(&found))->index = i;
            }
        }
    }
    return found;
}

// If exactly one file has a private label of the global's name, that becomes its definition.
void lend_private_label(Link *link, Global *global) {
    const Globals labels = private_labels(link, global->name);
    if (labels.count == 1) {
        define(global, GLOBAL_DEFINED, labels.items[0]->definer, labels.items[0]->index);
    }
}

// SPIM lets one file use another's label, whether or not it is declared global.
void lend_private_labels(Link *link) {
    if (dialect_asked_for(&link->dialect).tool != COMPAT_SPIM) {
        return;
    }
    vec_each (each, &link->globals) {
        Global *global = *each;
        if (global->kind != GLOBAL_UNDEFINED || !global->is_needed) {
            continue;
        }
        lend_private_label(link, global);
        if (global->definer && !same_text(global->name, "main")) {
            diag_report(link->diag, SEVERITY_WARNING,
                        place_of_symbol(link, global->definer, global->index),
                        "'%s' is private to this file, but --compat=spim lets other files use it",
                        global->name);
            diag_help(link->diag, "add '.globl %s' to say so", global->name);
        }
    }
}

static void assign_address(Global *global) {
    if (global) {
        global->address = (global->piece ? global->piece->address : 0) + global->value;
        global->is_left_out = global->piece && !is_in_memory(global->piece);
    }
}

void assign_symbol_addresses(Link *link) {
    vec_each (global, &link->globals) {
        assign_address(*global);
    }
    assign_address(link->entry);
    assign_address(link->main);
}
