// Errors, warnings and notes. They are collected, so that a stage can keep going after a mistake
// and its driver can decide when to print.
#pragma once

#include "common/access.h"
#include "common/map.h"
#include "common/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

// Where a message points. Any part may be zero.
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t column;
    Text text; // the source line, to be quoted
} Place;

// What has been said so far. Putting an earlier copy back takes back the later messages.
typedef struct {
    uint32_t errors, warnings;
    uint32_t length;
    bool dropping_notes;
    bool is_full; // it has said that it says no more
    const char *first_error;
    Place first_error_place;
} DiagState;

typedef struct {
    Arena *arena;
    const char *tool;
    bool colour;
    bool no_warnings;
    uint64_t most_bytes;    // of messages that wait to be printed; past it, only a first error is
                            // kept. 0 for any
    const Access *readable; // which sources may be included or quoted; null for any
    Map sources;
    Buffer text;
    DiagState state;
} Diag;

// Uses colour if standard error is a terminal and NO_COLOR is not set.
Diag diag_new(Arena *arena, const char *tool);

void diag_vreport(Diag *diag, Severity severity, Place place, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
void diag_report(Diag *diag, Severity severity, Place place, const char *format, ...)
    PRINTF_LIKE(4, 5);

// An error with no place. Returns false, for `return diag_error(...)`.
bool diag_error(Diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

// One more line for the last message: a detail, or the cure.
void diag_help(Diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

void diag_restore(Diag *diag, const DiagState *earlier);

// Prints what has been collected to standard error.
void diag_flush(Diag *diag);

// A source file to quote from, read once. Null if it cannot or may not be read.
Source *diag_source(Diag *diag, const char *path);
