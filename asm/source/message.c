#include "asm/source/message.h"

enum { LONGEST_CHAIN = 8 };

static void report_chain(Assembler *as, Loc loc) {
    uint32_t depth = 0;
    for (const Origin *origin = &as->origins->all.items[loc.origin]; origin->parent.line; depth++) {
        const Origin *outer = &as->origins->all.items[origin->parent.origin];
        const Place place = loc_place(as, origin->parent);
        if (depth < LONGEST_CHAIN || !outer->parent.line) {
            if (origin->macro) {
                diag_report(as->diag, SEVERITY_NOTE, place, "in the macro '%s', used here",
                            origin->macro);
            } else {
                diag_report(as->diag, SEVERITY_NOTE, place, "in the file included here");
            }
        }
        origin = outer;
    }
}

PRINTF_LIKE(4, 0)
static void report(Assembler *as, Severity severity, Loc loc, const char *format,
                   va_list arguments) {
    if (as->stopped) {
        return;
    }
    diag_vreport(as->diag, severity, loc_place(as, loc), format, arguments);
    if (severity != SEVERITY_NOTE && loc.line) {
        report_chain(as, loc);
    }
    as->stopped = as->diag->state.errors > MAX_MESSAGES;
}

#define REPORT(severity)                                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    report(as, severity, loc, format, arguments);                                                  \
    va_end(arguments)

bool statement_error(Assembler *as, Loc loc, const char *format, ...) {
    if (as->statement->failed || as->stopped) {
        return false;
    }
    as->statement->failed = true;
    REPORT(SEVERITY_ERROR);
    if (as->statement->follows_semicolon) {
        diag_help(as->diag, "';' separates two statements; a comment starts with '#'");
    }
    return true;
}

void error_at(Assembler *as, Loc loc, const char *format, ...) {
    REPORT(SEVERITY_ERROR);
}

void warning_at(Assembler *as, Loc loc, const char *format, ...) {
    REPORT(SEVERITY_WARNING);
}

void note_at(Assembler *as, Loc loc, const char *format, ...) {
    REPORT(SEVERITY_NOTE);
}

void fatal_at(Assembler *as, Loc loc, const char *format, ...) {
    REPORT(SEVERITY_ERROR);
    as->stopped = true;
}
