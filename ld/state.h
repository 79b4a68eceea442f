// What a link knows, and the passes that fill it in. link.c runs them in order.
//
// An Input is an object file. Each of its sections that reaches the program is a Piece. Pieces of
// one name form a Group, and a Group that has been given addresses is an OutputSection. A Global is
// the one meaning that all files share for a name.
#pragma once

#include "common/debuginfo.h"
#include "common/reloc.h"
#include "ld/archive.h"
#include "ld/link.h"

typedef struct Input Input;
typedef struct Global Global;

// The stretches of memory that are filled separately, each from its own first address.
typedef enum {
    AREA_TEXT,
    AREA_DATA,
    AREA_SMALL, // within reach of $gp
    AREA_KTEXT,
    AREA_KDATA,
    AREA_FIXED, // wherever the source says
    AREA_DEBUG, // in the file, but not in memory
} Area;

typedef struct OutputSection OutputSection;

typedef struct {
    Input *input;
    const Section *section;
    OutputSection *output; // null if the section is left out
    uint32_t address;
    uint64_t order;       // within its group
    const Global *common; // the name that it is room for, if it is no section of the input
} Piece;

typedef VEC(Piece *) Pieces;

struct OutputSection {
    const char *name;
    uint32_t type, flags, address, size, align;
    Area area;
    Pieces pieces; // none if the linker made the contents
    uint8_t *bytes;
    uint32_t index, file_offset;
    uint32_t dynamic_index; // of its symbol in .dynsym
    const OutputSection *linked;
    uint32_t entry_size, info;
};

typedef VEC(OutputSection *) OutputSections;

typedef struct {
    const char *name;
    uint32_t type, flags, align;
    Area area;
    uint32_t rank, first_seen; // these order the groups of an area
    Pieces pieces;
} Group;

struct Input {
    const Object *object;
    uint32_t position;        // on the command line; an archive's members share one
    Piece *pieces;            // by section index
    Global **globals;         // by symbol index; null for a private symbol
    const Global *pulled_for; // why an archive member is here
    struct InputLines *lines;
};

typedef VEC(Input *) Inputs;

// A later kind of definition replaces an earlier one.
typedef enum {
    GLOBAL_UNDEFINED,
    GLOBAL_PROVIDED, // by the linker itself
    GLOBAL_EXTERN,   // ".extern NAME SIZE": room that is set aside unless anything defines it
    GLOBAL_IMPORTED, // from a shared library, at load time
    GLOBAL_WEAK,
    GLOBAL_COMMON,
    GLOBAL_DEFINED,
} GlobalKind;

struct Global {
    uint32_t address;
    uint8_t kind;
    uint8_t info;     // the definition's type and binding
    bool is_needed;   // some use of it is not weak
    bool is_left_out; // its section is not in memory
    bool is_hidden, is_thread_local, is_pic_code, is_near_gp, was_reported;
    Piece *piece; // null if its value is not in a section
    Input *definer;
    const char *name;
    const Input *first_user; // null if only the linker asked for it
    uint32_t index;          // in the definer's symbol table
    uint32_t value, size, align;
    uint32_t stub, dynamic_index;
};

typedef VEC(Global *) Globals;

typedef enum {
    PATCH_DONE,
    PATCH_FOR_LOADER,
    // The rest are errors.
    PATCH_UNDEFINED,
    PATCH_DOES_NOT_FIT,
    PATCH_NOT_LOADED,      // its target is in a section that is not part of the program
    PATCH_THREAD_MISMATCH, // only one of it and its target is thread-local
    PATCH_NEEDS_GP,        // a shared library has no $gp of its own
    PATCH_TOO_LATE,        // its target is known only at load time, and the loader cannot make it
} PatchOutcome;

// What became of one relocation record. Errors and explanations are all printed from these.
typedef struct {
    const Piece *piece;
    uint32_t offset, symbol;
    uint32_t written; // the symbol that the source named, or 0 if the object does not say
    Global *global;   // null for a private symbol
    uint32_t target;  // S + A, even where the patch leads to a stub or a GOT slot
    uint32_t slot_value;
    bool uses_stub;
    PatchOutcome outcome;
    RelocResult result;
} Patch;

typedef struct {
    uint32_t address;
    Buffer contents;
    const OutputSection *section; // once it is finished, unless it is empty
} GrowingSection;

// "table+8"
typedef struct {
    const char *name;
    uint32_t offset;
} NamedPlace;

enum { STUB_SIZE = 16 };

struct Link {
    Diag *diag;
    Arena *arena;
    const LinkOptions *options;

    Inputs inputs;    // objects, then archive members, then the start-up routine
    Inputs libraries; // shared ones
    Strings paths;    // of every file that was read
    Map offers;       // what the libraries could supply, by name
    bool big_endian;
    uint32_t flags, fp_abi, marks;
    DialectNotes dialect;
    bool has_dialect; // some object has notes, even if they are empty

    Map globals_by_name;
    Globals globals;
    Globals wanted; // names still to be looked for in the libraries
    uint32_t wanted_done;
    const Global *gp_disp;

    Global *entry;
    Global *main; // what the start-up routine calls
    const Input *startup;

    VEC(Group *) groups;
    Map groups_by_name;
    OutputSections outputs;
    uint32_t text_start, text_end, data_start, data_end, small_end;
    uint32_t tls_start, tls_align;
    bool needs_headers; // the program reads its own ELF header

    GrowingSection got, stubs;
    Map got_slots;
    Globals stubbed;
    VEC(Patch) patches;        // only if the options ask for records
    VEC(Patch) loader_patches; // those that the loader must make again

    const char *failure; // the first error
    uint64_t names_read; // in search of hints
    const Global *last_reported;
    Place last_reported_place;
};

static inline const char *input_name(const Input *input) {
    return input->object->name;
}

static inline bool is_code(uint32_t section_flags) {
    return (section_flags & SHF_ALLOC) && (section_flags & SHF_EXECINSTR);
}

static inline bool is_loaded(const OutputSection *section) {
    return section->area != AREA_DEBUG && section->size != 0;
}

static inline bool is_in_memory(const Piece *piece) {
    return piece->output && piece->output->area != AREA_DEBUG;
}

static inline uint64_t end_of(const OutputSection *section) {
    return (uint64_t)section->address + section->size;
}

static inline bool is_dynamic(const Link *link) {
    return link->options->shared || link->libraries.count != 0;
}

static inline const char *source_name(const Input *input) {
    return object_source_name(input->object);
}

// Whether its definition is left for the loader to find.
static inline bool is_outside(const Link *link, const Global *global) {
    return global && (global->kind == GLOBAL_IMPORTED ||
                      (global->kind == GLOBAL_UNDEFINED && link->options->shared));
}

// A branch counts from its delay slot, so its addend is 4 less than the place that it means.
static inline uint32_t patch_destination(const Patch *patch) {
    return patch->target + (patch->result.def->part == PART_BRANCH ? 4 : 0);
}

static inline Global *find_global(const Link *link, const char *name) {
    return map_get_text(&link->globals_by_name, name);
}

// The piece that a symbol of this input lies in, or null.
static inline Piece *piece_of(const Input *input, const Elf32_Sym *symbol) {
    const uint32_t index = symbol->st_shndx;
    return index != SHN_UNDEF && index < SHN_LORESERVE ? &input->pieces[index] : NULL;
}

// input.c
bool read_inputs(Link *link);
Input *add_object(Link *link, const char *name, Bytes contents, uint32_t position);

// resolve.c
Globals private_labels(Link *link, const char *name);
void lend_private_labels(Link *link);
void lend_private_label(Link *link, Global *global);
Global *new_alias(Link *link, const char *name, Piece *piece, uint32_t offset);
void enter_symbols(Link *link, Input *input);
void offer_archive(Link *link, Archive *archive, uint32_t position);
void offer_library(Link *link, Input *library);
Global *require_symbol(Link *link, const char *name);
bool is_offered(const Link *link, const char *name);
bool search_libraries(Link *link);
void assign_symbol_addresses(Link *link);

// compatible.c
bool check_compatibility(Link *link);

// entry.c
void require_entry(Link *link);
void choose_entry(Link *link);
void check_classroom_program(Link *link);

// opening.c
Piece *first_text(const Input *input);
bool starts_above_main(Link *link, const Global *main, const Piece *opening);

// gather.c
void gather_sections(Link *link);
void add_to_group(Link *link, Piece *piece);
bool is_user_text(const Section *section);

// commons.c
void allocate_commons(Link *link);

// layout.c
bool place_sections(Link *link);
OutputSection *add_output(Link *link, OutputSection section);
OutputSections sections_by_address(const Link *link);
void check_overlaps(Link *link);

// provided.c
void provide_symbols(Link *link);

// relocate.c
void relocate_all(Link *link);

// got.c
void start_got_and_stubs(Link *link);
uint32_t got_slot(Link *link, GotContent content, uint32_t value);
uint32_t stub_for(Link *link, Global *function);
void finish_got_and_stubs(Link *link);

// dynamic.c
uint64_t dynamic_tables_room(const Link *link);
void add_dynamic_tables(Link *link);

// segments.c
uint32_t headers_address(const Link *link);
bool can_map_headers(const Link *link);
bool plan_segments(Link *link, ElfFile *file);

// output.c
bool build_output(Link *link, ElfFile *file);
void number_sections(Link *link);
Elf32_Sym output_symbol(const Link *link, const Global *global);

// image.c
bool build_images(Link *link, MemoryImages *images);

// lines.c
Place place_in_piece(Link *link, const Piece *piece, uint32_t offset);
Place place_of_symbol(Link *link, Input *input, uint32_t index);
NamedPlace name_in_piece(Link *link, const Piece *piece, uint32_t offset);
const char *label_at_target(Link *link, const Patch *patch);
NamedPlace target_of(Link *link, const Patch *patch);
const char *named_place_text(Link *link, NamedPlace place);

// report.c
void report_duplicate(Link *link, const Global *first, Input *input, uint32_t index);
void report_patch(Link *link, const Patch *patch);
const char *patch_problem(Link *link, const Patch *patch);
void suggest_definition(Link *link, const char *name, const Input *user);
