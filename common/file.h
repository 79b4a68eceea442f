// Whole files in, and whole files out: an output appears complete or not at all.
#pragma once

#include "common/diag.h"

// These return false with errno set. "-" is standard input.
bool file_read(Arena *arena, const char *path, Bytes *contents);
bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents);
bool file_write_descriptor(int descriptor, Bytes contents);

// As file_read, but reports a failure.
bool file_load(Diag *diag, const char *path, Bytes *contents);

bool file_is_regular(const char *path);
bool file_is_same(const char *a, const char *b);
const char *file_base_name(const char *path);

// The path of `name` as seen from the folder that holds `neighbour`.
const char *file_beside(Arena *arena, const char *neighbour, const char *name);

// Whether the name ends in .s, .asm or .mips, in either case.
bool file_has_assembly_name(const char *path);

// Reports it if writing `output` would destroy one of the inputs, or any source file. A null output
// passes.
bool file_spares_inputs(Diag *diag, const char *output, const Strings *inputs);

// The same for several outputs, which must also differ from one another.
bool file_outputs_are_safe(Diag *diag, const Strings *outputs, const Strings *inputs);

// Writes a file's contents to a descriptor that can seek. Returns false with errno set.
typedef bool FileWriter(int descriptor, void *context);

// Both report a failure. "-" is standard output.
bool file_create(Diag *diag, const char *path, bool executable, FileWriter *writer, void *context);
bool file_save(Diag *diag, const char *path, Bytes contents);

// Runs a writer with no file behind it.
bool file_create_in_memory(Diag *diag, FileWriter *writer, void *context, Bytes *contents);
