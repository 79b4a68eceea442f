// Reading whole files, and asking about paths. common/diag/output.h writes them.
#pragma once

#include "common/base/vec.h"
#include "common/host/files.h"

// These return false with errno set. "-" is standard input.
bool file_read(Arena *arena, const char *path, Bytes *contents);
bool file_read_descriptor(Arena *arena, int32_t descriptor, Bytes *contents);
bool file_write_descriptor(int32_t descriptor, Bytes contents);

// Reads up to `room` bytes from the start of a regular file. Any other gives none.
Bytes file_peek(const char *path, uint8_t *buffer, size_t room);

// Turns a host function's result into true, or false with errno set.
bool host_succeeded(int64_t result);

bool file_is_regular(const char *path);
bool file_is_same(const char *a, const char *b);
static inline bool status_is_same_file(const FileStatus *a, const FileStatus *b) {
    return a->device == b->device && a->inode == b->inode;
}

const char *file_base_name(const char *path);
// Leaves out the slashes at the end, unless the path is a root.
size_t file_length_without_slashes(const char *path);
bool file_is_separator(char character);
bool file_is_absolute(const char *path);
// The path of `name` as seen from the folder that holds `neighbour`.
const char *file_beside(Arena *arena, const char *neighbour, const char *name);
// Whether the name ends in .s, .asm or .mips, in either case.
bool file_has_assembly_name(const char *path);
