// Placement: every piece gets an address. Those with a fixed address go first. The others are laid
// end to end in their areas, stepping over any fixed one that is in the way.
#include "ld/state.h"

#include "common/capacity.h"
#include "common/memmap.h"

typedef struct {
    Link *link;
    OutputSections fixed; // in order of address
    uint32_t next_fixed;  // the first that ends beyond the cursor
    uint64_t cursor;
    bool fits;
} Layout;

OutputSection *add_output(Link *link, OutputSection section) {
    OutputSection *output = arena_new(link->arena, OutputSection);
    *output = section;
    output->index = link->outputs.count;
    vec_add(link->arena, &link->outputs, output);
    return output;
}

static int compare_addresses(const void *left, const void *right) {
    const OutputSection *a = *(OutputSection *const *)left;
    const OutputSection *b = *(OutputSection *const *)right;
    return a->address != b->address ? order_of(a->address, b->address)
                                    : order_of(a->index, b->index);
}

OutputSections sections_by_address(const Link *link) {
    OutputSections sorted = {0};
    vec_each (section, &link->outputs) {
        if (is_loaded(*section)) {
            vec_add(link->arena, &sorted, *section);
        }
    }
    vec_sort(&sorted, compare_addresses);
    return sorted;
}

static int compare_groups(const void *left, const void *right) {
    const Group *a = *(Group *const *)left;
    const Group *b = *(Group *const *)right;
    return a->rank != b->rank ? order_of(a->rank, b->rank) : order_of(a->first_seen, b->first_seen);
}

static int compare_pieces(const void *left, const void *right) {
    return order_of((*(Piece *const *)left)->order, (*(Piece *const *)right)->order);
}

static OutputSection *open_section(Link *link, const Group *group, uint32_t address) {
    uint32_t align = group->align;
    while (address % align != 0) {
        align /= 2;
    }
    return add_output(
        link, (OutputSection){.name = group->name,
                              .type = group->type,
                              .flags = group->flags | (group->area == AREA_DATA ? SHF_WRITE : 0),
                              .address = address,
                              .align = align,
                              .area = group->area});
}

static void append(Layout *layout, OutputSection *output, Piece *piece, uint64_t address) {
    Link *link = layout->link;
    layout->cursor = address + piece->section->size;
    const uint64_t size = layout->cursor - output->address;
    if (layout->fits && (layout->cursor >= ADDRESS_SPACE ||
                         (output->type != SHT_NOBITS && size > MAX_SECTION_SIZE))) {
        layout->fits = diag_error(
            link->diag, "%s of %s (%u bytes) does not fit: %s", piece->section->name,
            input_name(piece->input), piece->section->size,
            layout->cursor >= ADDRESS_SPACE ? "it would pass the end of the address space"
                                            : "the limit for a section is 1 GiB");
    }
    piece->address = (uint32_t)address;
    piece->output = output;
    output->size = (uint32_t)size;
    vec_add(link->arena, &output->pieces, piece);
}

static void move_to(Layout *layout, uint64_t address) {
    layout->cursor = address;
    layout->next_fixed = 0;
}

// The first aligned address from the cursor on where `size` bytes are free. Sets `*stepped` if a
// fixed section lies between.
static uint64_t find_room(Layout *layout, uint32_t size, uint32_t align, bool *stepped) {
    uint64_t address = align_up(layout->cursor, align);
    for (; layout->next_fixed < layout->fixed.count; layout->next_fixed++) {
        const OutputSection *fixed = layout->fixed.items[layout->next_fixed];
        if (fixed->address >= address + size) {
            break;
        }
        *stepped |= end_of(fixed) > layout->cursor;
        address = max_u64(address, align_up(end_of(fixed), align));
    }
    return address;
}

static void place_group(Layout *layout, Group *group) {
    const Input *startup = layout->link->startup;
    vec_sort(&group->pieces, compare_pieces);
    if (group->flags & SHF_TLS) {
        layout->cursor = align_up(layout->cursor, layout->link->tls_align);
    }
    OutputSection *output = NULL;
    vec_each (piece, &group->pieces) {
        const Section *section = (*piece)->section;
        if ((*piece)->input == startup && is_code(section->flags)) {
            continue;
        }
        // GNU as asks for 16 even where it has nothing to put.
        const uint32_t align =
            section->size ? section->align : (uint32_t)min_u64(section->align, 4);
        bool stepped = false;
        const uint64_t address = find_room(layout, section->size, align, &stepped);
        if (!output || stepped) {
            output = open_section(layout->link, group, (uint32_t)address);
        }
        append(layout, output, *piece, address);
    }
}

static uint32_t place_area(Layout *layout, Area area, uint64_t start) {
    move_to(layout, start);
    vec_each (group, &layout->link->groups) {
        if ((*group)->area == area) {
            place_group(layout, *group);
        }
    }
    return (uint32_t)layout->cursor;
}

static void place_fixed_sections(Layout *layout) {
    vec_each (group, &layout->link->groups) {
        if ((*group)->area == AREA_FIXED) {
            Piece *piece = (*group)->pieces.items[0];
            const uint32_t address = piece->section->address;
            append(layout, open_section(layout->link, *group, address), piece, address);
        }
    }
    layout->fixed = sections_by_address(layout->link);
}

// The section whose end the program would run off: the last of the text that main's jumps reach.
static OutputSection *last_text(const Link *link) {
    const Piece *main = link->main->piece;
    const uint32_t region = (main ? main->address : link->text_start) >> 28;
    OutputSection *last = NULL;
    vec_each (each, &link->outputs) {
        OutputSection *section = *each;
        if (section->size && is_user_text(section->pieces.items[0]->section) &&
            section->address >> 28 == region && (!last || end_of(section) > end_of(last))) {
            last = section;
        }
    }
    return last;
}

static void place_startup_routine(Layout *layout) {
    Link *link = layout->link;
    const Group *text = map_get_text(&link->groups_by_name, ".text");
    Piece *routine = *vec_last(&text->pieces);
    OutputSection *output = last_text(link);
    move_to(layout, output ? end_of(output) : link->text_end);
    bool stepped = false;
    const uint64_t address = find_room(layout, routine->section->size, 4, &stepped);
    if (!output || stepped || output->name != text->name) {
        output = open_section(link, text, (uint32_t)address);
    }
    append(layout, output, routine, address);
    link->text_end = (uint32_t)max_u64(link->text_end, layout->cursor);
}

// The linker's own tables grow from here, so it must be past any fixed section that is near.
static uint32_t clear_of_fixed(const Layout *layout, uint32_t start, uint64_t limit) {
    uint64_t end = start;
    vec_each (fixed, &layout->fixed) {
        end = (*fixed)->address < min_u64(limit, end + PAGE_BYTES) ? max_u64(end, end_of(*fixed))
                                                                   : end;
    }
    return (uint32_t)end;
}

static void place_data(Layout *layout) {
    Link *link = layout->link;
    const LinkOptions *options = link->options;
    const uint64_t start = options->data_address.given ? options->data_address.value
                           : options->shared
                               ? align_up(link->text_end + dynamic_tables_room(link), PAGE_BYTES)
                               : DATA_BASE;
    link->data_start = (uint32_t)start;
    link->data_end = place_area(layout, AREA_DATA, start);
    const bool takes_small_area = start >= SMALL_DATA_BASE && start < DATA_BASE;
    link->small_end =
        place_area(layout, AREA_SMALL, takes_small_area ? link->data_end : SMALL_DATA_BASE);
    link->small_end = clear_of_fixed(layout, link->small_end, DATA_BASE);
}

static void place_debug_sections(Layout *layout) {
    layout->fixed = (OutputSections){0};
    vec_each (group, &layout->link->groups) {
        if ((*group)->area == AREA_DEBUG) {
            move_to(layout, 0);
            place_group(layout, *group);
        }
    }
}

static void find_thread_data(Link *link) {
    vec_each (section, &link->outputs) {
        if ((*section)->flags & SHF_TLS) {
            link->tls_start = (*section)->address;
            return;
        }
    }
}

bool place_sections(Link *link) {
    const LinkOptions *options = link->options;
    Layout layout = {.link = link, .fits = true};
    vec_sort(&link->groups, compare_groups);
    link->tls_align = 1;
    vec_each (group, &link->groups) {
        if ((*group)->flags & SHF_TLS) {
            link->tls_align = (uint32_t)max_u64(link->tls_align, (*group)->align);
        }
    }
    link->text_start = options->text_address.given ? options->text_address.value
                       : options->shared           ? PAGE_BYTES // the headers are at 0
                                                   : TEXT_BASE;
    place_fixed_sections(&layout);
    link->text_end = place_area(&layout, AREA_TEXT, link->text_start);
    if (link->startup) {
        place_startup_routine(&layout);
    }
    link->text_end = clear_of_fixed(&layout, link->text_end, ADDRESS_SPACE);
    place_data(&layout);
    place_area(&layout, AREA_KTEXT, KTEXT_BASE);
    place_area(&layout, AREA_KDATA, KDATA_BASE);
    place_debug_sections(&layout);
    find_thread_data(link);
    return layout.fits;
}

static const char *describe(const Link *link, const OutputSection *section) {
    const char *owner =
        section->pieces.count == 1 ? input_name(section->pieces.items[0]->input) : "";
    return arena_printf(link->arena, "%s%s%s (0x%08x to 0x%08x)", section->name,
                        *owner ? " of " : "", owner, section->address,
                        (uint32_t)end_of(section) - 1);
}

static void report_overlap(Link *link, const OutputSection *first, const OutputSection *second) {
    const Place place =
        second->area == AREA_FIXED ? place_in_piece(link, second->pieces.items[0], 0) : (Place){0};
    diag_report(link->diag, SEVERITY_ERROR, place, "%s overlaps %s", describe(link, second),
                describe(link, first));
    if (first->area == AREA_FIXED) {
        diag_report(link->diag, SEVERITY_NOTE, place_in_piece(link, first->pieces.items[0], 0),
                    "%s starts here", first->name);
    } else if (first->area == AREA_SMALL && second->area == AREA_DATA) {
        diag_help(link->diag, "small data and the GOT share 64 KiB; compile with -G0");
    } else if (second->area != AREA_FIXED) {
        diag_help(link->diag, "move them apart with -Ttext and -Tdata; only memory images "
                              "(--oformat) may have text and data at the same addresses");
    }
}

// A CPU that runs from memory images has one memory for instructions and another for data.
void check_overlaps(Link *link) {
    const OutputSections sorted = sections_by_address(link);
    const OutputSection *highest[2] = {NULL, NULL};
    vec_each (section, &sorted) {
        const bool memory = link->options->format != FORMAT_ELF && is_code((*section)->flags);
        if (highest[memory] && (*section)->address < end_of(highest[memory])) {
            report_overlap(link, highest[memory], *section);
        }
        if (!highest[memory] || end_of(*section) > end_of(highest[memory])) {
            highest[memory] = *section;
        }
    }
}
