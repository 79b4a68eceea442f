#include "ld/symbols/enter.h"

#include "ld/symbols/libraries.h"
#include "ld/symbols/resolve.h"

enum { SAMPLED_INPUTS = 16 };

// Growing the table of names step by step would take a tenth of a large link.
static void expect_globals(Link *link, uint32_t times_as_many) {
    enum { LARGEST_GUESS = 1 << 20 };
    uint64_t defined = 0;
    vec_each (global, &link->symbols->all) {
        defined += (*global)->kind != GLOBAL_UNDEFINED;
    }
    map_reserve(link->arena, &link->symbols->by_name,
                (uint32_t)min_u64(defined * times_as_many, LARGEST_GUESS));
}

static bool enter_every_member(Link *link, const Archive *archive, uint32_t position) {
    ArchiveMember member = {0};
    for (uint32_t at = archive->first_member; at < archive->file.size; at = member.next) {
        if (!archive_member(link->diag, archive, at, &member) ||
            !enter_object(link, member.name, member.contents, position)) {
            return false;
        }
    }
    return true;
}

static bool enter_input(Link *link, const LinkInput *given, uint32_t position) {
    const uint32_t earlier_errors = link->diag->state.errors;
    const InputFile file = read_input(link, given, position);
    if (link->diag->state.errors > earlier_errors) {
        return false;
    }
    if (file.object) {
        enter_symbols(link, file.object);
    } else if (file.library) {
        offer_library(link, file.library);
    } else if (file.archive && given->whole) {
        return enter_every_member(link, file.archive, position);
    } else if (file.archive) {
        offer_archive(link, file.archive, position);
    }
    return true;
}

bool enter_inputs(Link *link) {
    const LinkOptions *options = link->options;
    bool all_usable = true;
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        all_usable &= enter_input(link, &options->inputs.items[i], i);
        if (i + 1 == SAMPLED_INPUTS) {
            expect_globals(link, options->inputs.count / SAMPLED_INPUTS);
        }
    }
    return all_usable;
}
