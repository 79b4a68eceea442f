// Which tool a program was written for. The assembler notes the rows of constructs.def that it
// meets, the linker joins the objects' notes, and these functions draw the conclusions.
#pragma once

#include "common/base/vec.h"

typedef enum { COMPAT_NONE, COMPAT_SPIM, COMPAT_MARS, COMPAT_GNU } Compat;
// In the order of Compat, from COMPAT_SPIM on.
#define COMPAT_CHOICES "spim|mars|gnu"

typedef enum {
    CONSTRUCT_NONE,
#define CONSTRUCT(id, ...) CONSTRUCT_##id,
#include "common/isa/constructs.def"
    CONSTRUCT_COUNT
} Construct;

// Where a construct was first met. The line is 0 for one that is not on a line, such as a flag.
typedef struct {
    const char *file;
    uint32_t line;
} Sighting;

// Zeroed notes are empty.
typedef struct {
    uint64_t met; // a bit for each Construct
    Sighting first[CONSTRUCT_COUNT];
} DialectNotes;

typedef struct {
    Compat tool;
    Construct shown_by; // CONSTRUCT_NONE if the tool is only the default
} DialectChoice;

static inline bool dialect_has(const DialectNotes *notes, Construct construct) {
    return notes->met >> construct & 1;
}

// Only the first sighting of a construct is kept.
void dialect_add(DialectNotes *notes, Construct construct, Sighting where);
Construct construct_for_option(Compat compat);
const char *construct_words(Construct construct);

// The tool that --compat named, or COMPAT_NONE.
DialectChoice dialect_asked_for(const DialectNotes *notes);
// Whose reading of the source applies. It is COMPAT_NONE with no sign of MARS or GNU as, or both.
DialectChoice dialect_of_source(const DialectNotes *notes);
// Whose way of printing floats and passing arguments applies.
DialectChoice dialect_of_run(const DialectNotes *notes);
bool dialect_suits_spim_and_mars(const DialectNotes *notes);
// "MARS, because of MARS's .eqv at main.s:3"
const char *dialect_in_words(Arena *arena, const DialectNotes *notes, DialectChoice choice);

// In a file, the notes are a run of strings, each "ID LINE FILE" with a zero byte after it. So the
// notes of several objects are still sound when another linker has laid them end to end.
#define DIALECT_SECTION ".mipskit.dialect"
Bytes dialect_encode(Arena *arena, const DialectNotes *notes);
// Adds to `notes`, which then point into `encoded`.
void dialect_decode(DialectNotes *notes, Bytes encoded);
