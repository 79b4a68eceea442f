// Sorts the inputs' sections into groups: every .text and .text.NAME into one, and so on. It
// decides which area each group belongs to and in what order, and leaves the addresses to layout.c.
#include "ld/state.h"

#include <ctype.h>

// The order of the groups in an area.
typedef enum {
    RANK_FIRST,
    RANK_OTHER_CODE,
    RANK_READ_ONLY,
    RANK_OTHER_READ_ONLY,
    RANK_OTHER_DATA,
    RANK_THREAD_DATA,
    RANK_THREAD_ZEROS,
    RANK_ZEROS,
    RANK_OTHER_ZEROS,
} Rank;

typedef struct {
    const char *name; // it also takes in NAME.anything
    Area area;
    Rank rank;
    const char *joins; // another group's name, if it has none of its own
} Convention;

static const Convention conventions[] = {
    {".text", AREA_TEXT, RANK_FIRST},
    {".data", AREA_DATA, RANK_FIRST},
    {".bss", AREA_DATA, RANK_ZEROS},
    {".rodata", AREA_TEXT, RANK_READ_ONLY},
    {".rdata", AREA_TEXT, RANK_READ_ONLY, ".rodata"},
    {".eh_frame", AREA_DATA, RANK_OTHER_DATA},
    {".gcc_except_table", AREA_DATA, RANK_OTHER_DATA},
    {".preinit_array", AREA_DATA, RANK_OTHER_DATA},
    {".init_array", AREA_DATA, RANK_OTHER_DATA},
    {".fini_array", AREA_DATA, RANK_OTHER_DATA},
    {".tdata", AREA_DATA, RANK_THREAD_DATA},
    {".tbss", AREA_DATA, RANK_THREAD_ZEROS},
    {".extern", AREA_SMALL, RANK_FIRST},
    {".sdata", AREA_SMALL, RANK_OTHER_DATA},
    {".lit4", AREA_SMALL, RANK_OTHER_DATA, ".sdata"},
    {".lit8", AREA_SMALL, RANK_OTHER_DATA, ".sdata"},
    {".sbss", AREA_SMALL, RANK_ZEROS},
    {".ktext", AREA_KTEXT, RANK_FIRST},
    {".kdata", AREA_KDATA, RANK_FIRST},
};

static bool is_named(const char *name, const char *family) {
    while (*family && *name == *family) {
        name++;
        family++;
    }
    return !*family && (*name == '\0' || *name == '.');
}

static const Convention *convention_for(const char *name) {
    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        if (is_named(name, conventions[i].name)) {
            return &conventions[i];
        }
    }
    return NULL;
}

bool is_user_text(const Section *section) {
    return is_code(section->flags) && !is_named(section->name, ".ktext");
}

static bool is_kept(const Link *link, const Section *section) {
    if (section->flags & SHF_ALLOC) {
        return section->type != SHT_NOTE && section->type != SHT_MIPS_REGINFO &&
               section->type != SHT_ABIFLAGS && section->type != SHT_MIPS_OPTIONS;
    }
    return !link->options->strips_debug && !link->options->strips_symbols && section->bytes &&
           starts_with(section->name, ".debug_");
}

static Group *new_group(Link *link, const char *name, Area area) {
    Group *group = arena_new(link->arena, Group);
    *group = (Group){.name = name,
                     .type = SHT_NOBITS,
                     .align = 1,
                     .area = area,
                     .first_seen = link->groups.count};
    vec_add(link->arena, &link->groups, group);
    return group;
}

// SPIM keeps constants among the data, and a student's CPU cannot load from its instruction memory.
static bool constants_follow_data(const Link *link) {
    const LinkOptions *options = link->options;
    return link->startup || options->format != FORMAT_ELF || options->text_address.given ||
           options->data_address.given;
}

// A section with a name of its own is placed according to what it holds.
static Convention convention_by_contents(const Section *section) {
    const bool zeros = section->type == SHT_NOBITS;
    if (!(section->flags & SHF_ALLOC)) {
        return (Convention){section->name, AREA_DEBUG, RANK_FIRST};
    }
    if (section->flags & SHF_EXECINSTR) {
        return (Convention){section->name, AREA_TEXT, RANK_OTHER_CODE};
    }
    if (section->flags & SHF_TLS) {
        return *convention_for(zeros ? ".tbss" : ".tdata");
    }
    if (section->flags & SHF_MIPS_GPREL) {
        return *convention_for(zeros ? ".sbss" : ".sdata");
    }
    if (!(section->flags & SHF_WRITE) && !zeros) {
        return (Convention){section->name, AREA_TEXT, RANK_OTHER_READ_ONLY};
    }
    return (Convention){section->name, AREA_DATA, zeros ? RANK_OTHER_ZEROS : RANK_OTHER_DATA};
}

static Group *group_for(Link *link, const Section *section) {
    if ((section->flags & SHF_ALLOC) && strstr(section->name, FIXED_SECTION_TAG)) {
        return new_group(link, section->name, AREA_FIXED);
    }
    const Convention *known = section->flags & SHF_ALLOC ? convention_for(section->name) : NULL;
    Convention rule = known ? *known : convention_by_contents(section);
    const char *name = rule.joins ? rule.joins : rule.name;
    MapEntry *entry = map_enter_text(link->arena, &link->groups_by_name, name);
    if (!entry->value) {
        const bool constants = rule.area == AREA_TEXT && rule.rank >= RANK_READ_ONLY;
        if ((constants && constants_follow_data(link)) ||
            (rule.area == AREA_SMALL && link->options->shared)) {
            rule.area = AREA_DATA;
        }
        Group *group = new_group(link, name, rule.area);
        group->rank = rule.rank;
        entry->value = group;
    }
    return entry->value;
}

// ".init_array.200" runs before ".init_array.1000", and both before a plain ".init_array".
static uint64_t priority_of(const char *name) {
    const char *number = strrchr(name, '.') + 1;
    return isdigit((unsigned char)*number) ? strtoul(number, NULL, 10) & 0xffff : 0x10000;
}

// Code and data follow the order of the inputs, with archive members last. The C library's tables
// have their first and last entries in files that the compiler puts around the archives, so there
// it is the order of the command line that counts.
static uint64_t order_in(const Group *group, const Piece *piece) {
    if (group->area == AREA_DEBUG || group->rank == RANK_FIRST || group->rank == RANK_READ_ONLY ||
        group->rank == RANK_ZEROS) {
        return group->pieces.count;
    }
    const bool is_array = group->name[0] == '.' && ends_with(group->name, "_array");
    const uint64_t priority = is_array ? priority_of(piece->section->name) : 0;
    return priority << 47 | min_u64(piece->input->position, low_mask(20)) << 27 |
           group->pieces.count;
}

void add_to_group(Link *link, Piece *piece) {
    const Section *section = piece->section;
    Group *group = group_for(link, section);
    piece->order = order_in(group, piece);
    group->flags |= section->flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_TLS);
    group->align = (uint32_t)max_u64(group->align, section->align);
    if (section->type != SHT_NOBITS) {
        const bool is_array = section->type >= SHT_INIT_ARRAY && section->type <= SHT_PREINIT_ARRAY;
        group->type = is_array                    ? section->type
                      : group->area == AREA_DEBUG ? SHT_MIPS_DWARF
                                                  : SHT_PROGBITS;
    }
    vec_add(link->arena, &group->pieces, piece);
}

static void check_section(Link *link, const Piece *piece) {
    const Section *section = piece->section;
    if (section->size && (is_named(section->name, ".ctors") || is_named(section->name, ".dtors"))) {
        diag_error(link->diag, "%s has a %s section, which is not supported",
                   input_name(piece->input), section->name);
        diag_help(link->diag, "use .init_array and .fini_array (clang: -fuse-init-array)");
    }
    if (link->options->shared && (section->flags & SHF_ALLOC) &&
        (strstr(section->name, FIXED_SECTION_TAG) || is_named(section->name, ".ktext") ||
         is_named(section->name, ".kdata"))) {
        diag_report(link->diag, SEVERITY_ERROR, place_in_piece(link, piece, 0),
                    "%s must be at a fixed address, but a shared library may be loaded anywhere",
                    section->name);
    }
}

void gather_sections(Link *link) {
    vec_each (input, &link->inputs) {
        for (uint32_t i = 1; i < (*input)->object->section_count; i++) {
            Piece *piece = &(*input)->pieces[i];
            // The start-up routine's lines are in a file that the user does not have.
            const bool wanted = *input != link->startup || (piece->section->flags & SHF_ALLOC);
            if (wanted && is_kept(link, piece->section)) {
                check_section(link, piece);
                add_to_group(link, piece);
            }
        }
    }
}
