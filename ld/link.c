// The passes of a link, in order. A mistake in one stops the later ones only if they could not make
// sense without it, so that one run reports all it can and a failed link can still be explained.
#include "ld/state.h"

static bool resolve_symbols(Link *link) {
    require_entry(link);
    if (!search_libraries(link) || !check_compatibility(link)) {
        return false;
    }
    lend_private_labels(link);
    choose_entry(link);
    return true;
}

static bool lay_out(Link *link) {
    gather_sections(link);
    allocate_commons(link);
    check_classroom_program(link);
    if (!place_sections(link)) {
        return false;
    }
    assign_symbol_addresses(link);
    provide_symbols(link);
    return true;
}

// The tables that the linker makes come last in their areas, so nothing moves as they grow.
static void patch(Link *link) {
    start_got_and_stubs(link);
    relocate_all(link);
    finish_got_and_stubs(link);
    if (is_dynamic(link)) {
        add_dynamic_tables(link);
    }
    check_overlaps(link);
}

bool link_program(Diag *diag, const LinkOptions *options, LinkResult *result) {
    const uint32_t earlier_errors = diag->state.errors;
    Link *link = arena_new(diag->arena, Link);
    *link = (Link){.diag = diag, .arena = diag->arena, .options = options};
    *result = (LinkResult){0};
    if (!read_inputs(link) || !resolve_symbols(link) || !lay_out(link)) {
        return false;
    }
    result->link = link;
    patch(link);
    const bool built = diag->state.errors == earlier_errors &&
                       (options->format == FORMAT_ELF ? build_output(link, &result->file)
                                                      : build_images(link, &result->images));
    link->failure = built ? NULL : diag->state.first_error;
    return built;
}

const Strings *link_paths(const Link *link) {
    return &link->paths;
}
