// The loader: from an executable to an Image, which says what memory holds when the program starts.
// It knows nothing of the simulator.
#pragma once

#include "common/elf/debuginfo.h"
#include "common/elf/reloc.h"
#include "common/isa/dialect.h"
#include "common/isa/memmap.h"

// The executable, or a shared library.
typedef struct {
    const Object *object;
    const char *needed_by; // null for the executable
    uint32_t bias;         // how far from its linked addresses it is loaded
} Module;

typedef struct {
    uint32_t address, size;
    uint32_t flags; // PF_R, PF_W and PF_X
    Bytes contents; // the rest is zeros
    uint32_t module;
    uint32_t file_offset;
    bool copied; // the contents are ours to patch
} Segment;

// A relocation that the loader applied.
typedef struct {
    const char *symbol;
    const Module *definer; // null for a weak symbol that nobody defines
    uint32_t module;
    RelocResult result;
} LoadPatch;

typedef struct {
    const Object *program;
    VEC(Module) modules;   // the program first, then libraries in the order they were loaded
    VEC(Segment) segments; // in order of address, and never overlapping
    VEC(LoadPatch) patches;
    uint32_t handler;  // of exceptions, or 0
    uint32_t text_end; // running into it exits; 0 unless mld linked the program
    uint32_t data_end;
    DialectNotes dialect;
    DebugInfo debug;
} Image;

// Libraries are looked for in `library_folders`, in order. Returns false if it reported an error.
bool load_image(Diag *diag, const Object *program, const Strings *library_folders, Image *image);

// The segment that holds an address, or null.
Segment *image_segment_at(const Image *image, uint32_t address);

static inline bool image_is_classroom(const Image *image) {
    return image->program->marks & MARK_CLASSROOM;
}

// Whether it is linked for a small processor's memory, as with MARS's compact maps.
static inline bool image_is_compact(const Image *image) {
    return image->segments.items[0].address < COMPACT_END;
}

static inline uint64_t segment_end(const Segment *segment) {
    return (uint64_t)segment->address + segment->size;
}
