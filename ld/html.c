// --html: the story of a link as data, inside the page in ld/page/ that shows it.
#include "ld/explain.h"

#include "common/memmap.h"
#include "ld/story.h"

// Beyond these, the page shows only the words that are patched.
enum { LARGEST_PIECE_SHOWN = 2048, MOST_BYTES_SHOWN = 64 << 10 };

typedef struct {
    Link *link;
    Story story;
    Buffer text;
    Map numbers; // of the inputs and pieces, in the page's lists
    uint32_t bytes_shown;
} Page;

static void put(Page *page, const char *text) {
    buffer_append(page->link->arena, &page->text, text, strlen(text));
}

// Names and sources may be any bytes, even invalid UTF-8. With '<' escaped, none can end the script
// element that holds them.
static void put_string(Page *page, const char *text) {
    put(page, "\"");
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at < ' ' || strchr("\"\\<>&", *at)) {
            buffer_printf(page->link->arena, &page->text, "\\u%04x", *at);
        } else {
            vec_add(page->link->arena, &page->text, *at);
        }
    }
    put(page, "\"");
}

// Starts a value: a member if it has a name, or else an element.
static void start(Page *page, const char *name) {
    put(page, strchr("[{", *vec_last(&page->text)) ? "" : ",");
    if (name) {
        put_string(page, name);
        put(page, ":");
    }
}

static void open_with(Page *page, const char *name, const char *bracket) {
    start(page, name);
    put(page, bracket);
}

static void string(Page *page, const char *name, const char *text) {
    if (text) {
        start(page, name);
        put_string(page, text);
    }
}

static void number(Page *page, const char *name, uint32_t value) {
    start(page, name);
    buffer_printf(page->link->arena, &page->text, "%u", value);
}

static void give_number(Page *page, const void *thing, uint32_t value) {
    Arena *arena = page->link->arena;
    map_enter(arena, &page->numbers, arena_copy(arena, (const void *)&thing, sizeof thing),
              sizeof thing)
        ->value = arena_copy(arena, &value, sizeof value);
}

static void reference(Page *page, const char *name, const void *thing) {
    const uint32_t *value = map_get(&page->numbers, (const void *)&thing, sizeof thing);
    if (value) {
        number(page, name, *value);
    }
}

static void put_files(Page *page) {
    Link *link = page->link;
    uint32_t count = 0;
    open_with(page, "files", "[");
    vec_each (input, &link->inputs) {
        give_number(page, *input, count++);
        open_with(page, NULL, "{");
        string(page, "name", short_name(*input));
        string(page, "reason",
               (*input)->pulled_for ? reason_for_member(link, *input)
               : *input == link->startup
                   ? "it is the start-up routine, and no input defines __start"
                   : NULL);
        put(page, "}");
    }
    put(page, "]");
}

static void put_words(Page *page, const Piece *piece) {
    Link *link = page->link;
    const Section *section = piece->section;
    if (!section->bytes || section->size > LARGEST_PIECE_SHOWN ||
        page->bytes_shown > MOST_BYTES_SHOWN) {
        return;
    }
    page->bytes_shown += section->size;
    open_with(page, "words", "[");
    for (uint32_t offset = 0; offset + 4 <= section->size; offset += 4) {
        const uint32_t word = read_u32(section->bytes + offset, link->big_endian);
        const NamedPlace place = name_in_piece(link, piece, offset);
        open_with(page, NULL, "{");
        number(page, "word", word);
        string(page, "before", word_in_words(link, piece, word, offset));
        string(page, "after", word_in_words(link, piece, word, piece->address + offset));
        string(page, "label", place.offset == 0 && place.name != section->name ? place.name : NULL);
        put(page, "}");
    }
    put(page, "]");
}

static void put_sections(Page *page) {
    const OutputSections sections = sections_by_address(page->link);
    uint32_t count = 0;
    open_with(page, "sections", "[");
    vec_each (section, &sections) {
        give_number(page, *section, count++);
        open_with(page, NULL, "{");
        string(page, "name", (*section)->name);
        number(page, "address", (*section)->address);
        number(page, "size", (*section)->size);
        string(page, "purpose", (*section)->pieces.count ? NULL : purpose_of(*section));
        number(page, "fixed", (*section)->area == AREA_FIXED);
        put(page, "}");
    }
    put(page, "]");
}

static void put_pieces(Page *page) {
    uint32_t count = 0;
    open_with(page, "pieces", "[");
    vec_each (each, &page->story.pieces) {
        const Piece *piece = *each;
        give_number(page, piece, count++);
        open_with(page, NULL, "{");
        string(page, "name", piece->common ? piece->common->name : piece->section->name);
        reference(page, "file", piece->input);
        reference(page, "section", piece->output);
        number(page, "address", piece->address);
        number(page, "size", piece->section->size);
        number(page, "align", piece->section->align);
        put_words(page, piece);
        put(page, "}");
    }
    put(page, "]");
}

static void put_symbols(Page *page) {
    open_with(page, "symbols", "[");
    vec_each (each, &page->story.symbols) {
        const StorySymbol *symbol = *each;
        open_with(page, NULL, "{");
        string(page, "name", symbol->name);
        string(page, "origin", symbol->origin);
        number(page, "global", symbol->global != NULL);
        reference(page, "file", symbol->definer);
        reference(page, "piece", symbol->piece);
        if (symbol->has_address) {
            number(page, "address", symbol->address);
        }
        open_with(page, "users", "[");
        vec_each (user, &symbol->users) {
            reference(page, NULL, *user);
        }
        put(page, "]}");
    }
    put(page, "]");
}

static void put_arithmetic(Page *page, const RelocResult *result, const PatchWords *words) {
    string(page, "formula", words->formula);
    string(page, "arithmetic", words->arithmetic);
    number(page, "S", result->in.S);
    number(page, "A", result->in.A);
    number(page, "P", result->in.P);
    if (result->def->base > BASE_PC) {
        number(page, "GP", result->in.GP);
        number(page, "G", result->in.G);
        number(page, "T", result->in.T);
    }
    number(page, "mask", reloc_field_mask(result->def));
    number(page, "old", result->before);
    string(page, "before", words->before);
    if (words->after) {
        number(page, "field", result->field);
        number(page, "new", result->after);
        string(page, "after", words->after);
    }
}

static void put_patch(Page *page, const StoryPatch *told) {
    const Patch *patch = told->patch;
    const PatchWords words = patch_in_words(page->link, patch);
    open_with(page, NULL, "{");
    reference(page, "piece", patch->piece);
    number(page, "offset", patch->offset);
    number(page, "symbol", told->symbol->number);
    string(page, "type", patch->result.def->name);
    string(page, "target", words.target);
    string(page, "record", words.record);
    string(page, "path", words.place.file);
    number(page, "line", words.place.line);
    string(page, "source", words.source);
    string(page, "problem", words.problem);
    put_arithmetic(page, &patch->result, &words);
    open_with(page, "notes", "[");
    vec_each (note, &words.notes) {
        string(page, NULL, *note);
    }
    put(page, "]}\n");
}

static void put_story(Page *page, const char *program_name) {
    Link *link = page->link;
    put(page, "{");
    string(page, "program", program_name);
    string(page, "entry", entry_in_words(link));
    string(page, "failure", link->failure);
    number(page, "shared", link->options->shared);
    number(page, "stack", STACK_TOP);
    number(page, "narrowed", page->story.only->count);
    open_with(page, "types", "{");
    for (uint32_t type = 0; type <= UINT8_MAX; type++) {
        if (reloc_by_type(type)) {
            string(page, reloc_by_type(type)->name, reloc_by_type(type)->explanation);
        }
    }
    put(page, "}");
    put_files(page);
    put_sections(page);
    put_pieces(page);
    put_symbols(page);
    open_with(page, "patches", "[");
    vec_each (patch, &page->story.patches) {
        put_patch(page, patch);
    }
    put(page, "]}");
}

// Copies the template as far as the marker, and returns what follows it.
static const char *put_until(Page *page, const char *template, const char *marker) {
    const char *found = strstr(template, marker);
    buffer_append(page->link->arena, &page->text, template, (size_t)(found - template));
    return found + strlen(marker);
}

Bytes explain_page(Link *link, const Strings *only, const char *program_name) {
    static const uint8_t html[] = {
#include "ld/page/page.html.inc"
        0};
    static const uint8_t style[] = {
#include "ld/page/page.css.inc"
        0};
    static const uint8_t script[] = {
#include "ld/page/page.js.inc"
        0};
    Page page = {.link = link, .story = story_of(link, only)};
    const char *rest = put_until(&page, (const char *)html, "/*STYLE*/");
    put(&page, (const char *)style);
    rest = put_until(&page, rest, "/*LINK*/");
    put_story(&page, program_name);
    rest = put_until(&page, rest, "/*SCRIPT*/");
    put(&page, (const char *)script);
    put(&page, rest);
    return buffer_bytes(&page.text);
}
