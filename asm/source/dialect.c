#include "asm/source/dialect.h"

#include "asm/source/origin.h"

void dialect_note_first(Assembler *as, Construct construct, Loc loc) {
    Sighting where = {0};
    if (loc.line) {
        const AsmFile *file = file_of(as, loc.origin);
        where = (Sighting){file->name, loc.line + (uint32_t)file->line_shift};
    }
    dialect_add(&as->dialect->notes, construct, where);
    as->dialect->so_far = dialect_of_source(&as->dialect->notes).tool;
}

void dialect_look_ahead(Assembler *as, Bytes source) {
    static const char linux_exit[] = "$v0, 4001";
    if (source.size && memmem(source.data, source.size, linux_exit, strlen(linux_exit))) {
        as->dialect->hunch = COMPAT_GNU;
    }
}

static Compat best_guess(const Assembler *as) {
    if (as->hindsight.pass) {
        return as->hindsight.pass->dialect->so_far;
    }
    return as->dialect->so_far ? as->dialect->so_far : as->dialect->hunch;
}

Compat dialect_assume(Assembler *as) {
    as->dialect->assumed[best_guess(as)] = true;
    return best_guess(as);
}

bool dialect_assume_gnu(Assembler *as) {
    const bool is_gnu = best_guess(as) == COMPAT_GNU;
    as->dialect->assumed[COMPAT_GNU] |= is_gnu;
    as->dialect->assumed_not_gnu |= !is_gnu;
    return is_gnu;
}

bool dialect_was_misjudged(const Assembler *as) {
    const Dialect *dialect = as->dialect;
    bool misjudged = dialect->assumed_not_gnu && dialect->so_far == COMPAT_GNU;
    for (Compat tool = COMPAT_NONE; tool <= COMPAT_GNU; tool++) {
        misjudged |= dialect->assumed[tool] && tool != dialect->so_far;
    }
    return misjudged && as->hindsight.number == 0;
}
