#include "ld/symbols/libraries.h"

#include "ld/symbols/resolve.h"

// A definition that a library could supply.
typedef struct Offer {
    struct Offer *next; // of the same name
    Archive *archive;
    Input *shared;
    uint32_t where; // the member's offset, or the index in the shared library's symbols
    uint32_t position;
} Offer;

// Offers of one name form a ring in the order of the command line. The map holds the last.
static void add_offer(Link *link, Name name, Offer offer) {
    MapEntry *entry =
        map_enter_hashed(link->arena, &link->symbols->offers, name.text, name.length, name.hash);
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
    map_reserve(link->arena, &link->symbols->offers,
                link->symbols->offers.count + archive->symbols.count);
    for (uint32_t first = 0; first < archive->symbols.count; first += NAMES_AT_ONCE) {
        const ArchiveSymbol *symbols = archive->symbols.items + first;
        const uint64_t count = min_u64(NAMES_AT_ONCE, archive->symbols.count - first);
        Name names[NAMES_AT_ONCE];
        for (uint32_t i = 0; i < count; i++) {
            names[i] = hashed_name(symbols[i].name);
            map_prefetch_slot(&link->symbols->offers, names[i].hash);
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
            add_offer(link, hashed_name(symbol_name(table, i)),
                      (Offer){.shared = library, .where = i});
        } else if (!link->options->shared) {
            require_symbol(link, symbol_name(table, i), library, symbol_is_weak(symbol));
        }
    }
}

bool is_offered(const Link *link, const char *name) {
    const Offer *last = map_get_text(&link->symbols->offers, name);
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
                       ? enter_object(link, member.name, member.contents, offer->position)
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
    if (link->symbols->offers.count == 0) {
        return true;
    }
    for (; link->symbols->wanted_done < link->symbols->wanted.count; link->symbols->wanted_done++) {
        Global *global = link->symbols->wanted.items[link->symbols->wanted_done];
        const Offer *last =
            lacks_definition(global) ? map_get_text(&link->symbols->offers, global->name) : NULL;
        const Offer *offer = last ? last->next : NULL;
        for (; offer && lacks_definition(global); offer = offer == last ? NULL : offer->next) {
            if (!accept_offer(link, offer, global)) {
                return false;
            }
        }
    }
    return true;
}
