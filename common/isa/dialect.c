#include "common/isa/dialect.h"

_Static_assert(CONSTRUCT_COUNT <= 64, "DialectNotes.met has a bit for each construct");

enum { SPIM = 1, MARS = 2, MIPSY = 4, GNU = 8, ALL = SPIM | MARS | MIPSY | GNU };

static const struct {
    const char *id;
    uint32_t accepted_by;
    Compat sign_of;
    const char *words, *description;
} constructs[CONSTRUCT_COUNT] = {
    {"NONE", ALL, COMPAT_NONE, "", ""},
#define CONSTRUCT(id, tools, sign, words, description)                                             \
    {#id, tools, COMPAT_##sign, words, description},
#include "common/isa/constructs.def"
};

void dialect_add(DialectNotes *notes, Construct construct, Sighting where) {
    if (!dialect_has(notes, construct)) {
        notes->met |= UINT64_C(1) << construct;
        notes->first[construct] = where;
    }
}

Construct construct_for_option(Compat compat) {
    switch (compat) {
    case COMPAT_SPIM: return CONSTRUCT_COMPAT_SPIM;
    case COMPAT_MARS: return CONSTRUCT_COMPAT_MARS;
    case COMPAT_GNU: return CONSTRUCT_COMPAT_GNU;
    default: return CONSTRUCT_NONE;
    }
}

const char *construct_words(Construct construct) {
    return constructs[construct].words;
}

static Construct first_sign_of(const DialectNotes *notes, Compat tool) {
    for (Construct construct = 0; construct < CONSTRUCT_COUNT; construct++) {
        if (dialect_has(notes, construct) && constructs[construct].sign_of == tool) {
            return construct;
        }
    }
    return CONSTRUCT_NONE;
}

static Construct first_refused_by(const DialectNotes *notes, uint32_t tool) {
    for (Construct construct = 0; construct < CONSTRUCT_COUNT; construct++) {
        if (dialect_has(notes, construct) && !(constructs[construct].accepted_by & tool)) {
            return construct;
        }
    }
    return CONSTRUCT_NONE;
}

DialectChoice dialect_asked_for(const DialectNotes *notes) {
    for (Compat tool = COMPAT_SPIM; tool <= COMPAT_GNU; tool++) {
        if (dialect_has(notes, construct_for_option(tool))) {
            return (DialectChoice){tool, construct_for_option(tool)};
        }
    }
    return (DialectChoice){COMPAT_NONE, CONSTRUCT_NONE};
}

DialectChoice dialect_of_source(const DialectNotes *notes) {
    const DialectChoice asked = dialect_asked_for(notes);
    const Construct mars = first_sign_of(notes, COMPAT_MARS);
    const Construct gnu = first_sign_of(notes, COMPAT_GNU);
    if (asked.tool != COMPAT_NONE || (mars && gnu) || (!mars && !gnu)) {
        return asked;
    }
    return mars ? (DialectChoice){COMPAT_MARS, mars} : (DialectChoice){COMPAT_GNU, gnu};
}

DialectChoice dialect_of_run(const DialectNotes *notes) {
    const DialectChoice asked = dialect_asked_for(notes);
    if (asked.tool != COMPAT_NONE) {
        return asked;
    }
    const Construct sign_of_mars = first_sign_of(notes, COMPAT_MARS);
    const Construct not_for_spim = first_refused_by(notes, SPIM);
    const Construct not_for_mars = first_refused_by(notes, MARS);
    if (sign_of_mars || (not_for_spim && !not_for_mars)) {
        return (DialectChoice){COMPAT_MARS, sign_of_mars ? sign_of_mars : not_for_spim};
    }
    return (DialectChoice){COMPAT_SPIM, not_for_mars};
}

bool dialect_suits_spim_and_mars(const DialectNotes *notes) {
    return !first_refused_by(notes, SPIM) && !first_refused_by(notes, MARS);
}

const char *dialect_in_words(Arena *arena, const DialectNotes *notes, DialectChoice choice) {
    static const char *const names[] = {[COMPAT_NONE] = "no one tool",
                                        [COMPAT_SPIM] = "SPIM",
                                        [COMPAT_MARS] = "MARS",
                                        [COMPAT_GNU] = "GNU as"};
    if (choice.shown_by == CONSTRUCT_NONE) {
        return arena_printf(arena, "%s, by default", names[choice.tool]);
    }
    const Sighting where = notes->first[choice.shown_by];
    return arena_printf(arena, "%s, because of %s%s", names[choice.tool],
                        constructs[choice.shown_by].description,
                        where.line ? arena_printf(arena, " at %s:%u", where.file, where.line) : "");
}

Bytes dialect_encode(Arena *arena, const DialectNotes *notes) {
    Buffer encoded = {0};
    buffer_add_string(arena, &encoded, ""); // so that even empty notes take up a section
    for (Construct construct = 0; construct < CONSTRUCT_COUNT; construct++) {
        if (dialect_has(notes, construct)) {
            const Sighting where = notes->first[construct];
            buffer_printf(arena, &encoded, "%s %u ", constructs[construct].id, where.line);
            buffer_add_string(arena, &encoded, where.line ? where.file : "");
        }
    }
    return buffer_bytes(&encoded);
}

// A record that a later release wrote, for a construct that we do not know, is passed over.
static void decode_record(DialectNotes *notes, const char *record) {
    const size_t length = strcspn(record, " ");
    for (Construct construct = 0; record[length] && construct < CONSTRUCT_COUNT; construct++) {
        const char *id = constructs[construct].id;
        if (strncmp(record, id, length) == 0 && !id[length]) {
            char *end = NULL;
            const uint32_t line = (uint32_t)strtoul(record + length, &end, 10);
            dialect_add(notes, construct, (Sighting){*end == ' ' ? end + 1 : end, line});
            return;
        }
    }
}

void dialect_decode(DialectNotes *notes, Bytes encoded) {
    for (size_t at = 0; at < encoded.size && encoded.data[encoded.size - 1] == '\0';) {
        const char *record = (const char *)encoded.data + at;
        decode_record(notes, record);
        at += strlen(record) + 1;
    }
}
