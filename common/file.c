#include "common/file.h"

#include "common/capacity.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Below this size, copying a file is quicker than mapping it.
enum { WORTH_MAPPING = 64 << 10, READ_SIZE = 16 << 10 };

bool file_read_descriptor(Arena *arena, int descriptor, Bytes *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    const size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size > MAX_FILE_SIZE) {
        errno = EFBIG;
        return false;
    }
    if (size >= WORTH_MAPPING) {
        *contents = (Bytes){arena_map_file(arena, descriptor, size), size};
        return contents->data;
    }
    Buffer buffer = {0};
    do {
        vec_reserve(arena, &buffer, size ? size - buffer.count : READ_SIZE);
        const ssize_t got =
            read(descriptor, buffer.items + buffer.count, buffer.capacity - buffer.count);
        if (got < 0) {
            return false;
        }
        if (got == 0) {
            break;
        }
        buffer.count += (uint32_t)got;
        if (buffer.count >= MAX_FILE_SIZE) {
            errno = EFBIG;
            return false;
        }
    } while (size == 0 || buffer.count < size);
    *contents = buffer_bytes(&buffer);
    return true;
}

static bool close_keeping_errno(int descriptor, bool succeeded) {
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    errno = succeeded ? errno : cause;
    return succeeded && closed;
}

bool file_read(Arena *arena, const char *path, Bytes *contents) {
    if (same_text(path, "-")) {
        return file_read_descriptor(arena, STDIN_FILENO, contents);
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 &&
           close_keeping_errno(descriptor, file_read_descriptor(arena, descriptor, contents));
}

bool file_load(Diag *diag, const char *path, Bytes *contents) {
    if (file_read(diag->arena, path, contents)) {
        return true;
    }
    return diag_error(diag, "cannot read %s: %s", path,
                      errno == EFBIG ? "it is larger than the limit of 1 GiB" : strerror(errno));
}

bool file_write_descriptor(int descriptor, Bytes contents) {
    for (size_t done = 0; done < contents.size;) {
        const ssize_t written = write(descriptor, contents.data + done, contents.size - done);
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && same_inode(&first, &second);
}

const char *file_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_beside(Arena *arena, const char *neighbour, const char *name) {
    const int folder_length = name[0] == '/' ? 0 : (int)(file_base_name(neighbour) - neighbour);
    return arena_printf(arena, "%.*s%s", folder_length, neighbour, name);
}

bool file_has_assembly_name(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && (strcasecmp(suffix, ".s") == 0 || strcasecmp(suffix, ".asm") == 0 ||
                      strcasecmp(suffix, ".mips") == 0);
}

bool file_spares_inputs(Diag *diag, const char *output, const Strings *inputs) {
    struct stat target;
    if (!output || stat(output, &target) != 0 || !S_ISREG(target.st_mode)) {
        return true;
    }
    vec_each (input, inputs) {
        struct stat source;
        const int found =
            same_text(*input, "-") ? fstat(STDIN_FILENO, &source) : stat(*input, &source);
        if (found == 0 && same_inode(&source, &target)) {
            return diag_error(diag, "the output %s would overwrite the input %s", output, *input);
        }
    }
    if (target.st_size != 0 && (file_has_assembly_name(output) || ends_with(output, ".c"))) {
        return diag_error(
            diag,
            "the output %s would overwrite a source file; choose another name, or remove it first",
            output);
    }
    return true;
}

// Neither need exist yet, so it is their folders that are compared.
static bool is_same_output(Arena *arena, const char *a, const char *b) {
    const bool stream = same_text(a, "-") || starts_with(a, "/dev/");
    return !stream && same_text(file_base_name(a), file_base_name(b)) &&
           file_is_same(file_beside(arena, a, "."), file_beside(arena, b, "."));
}

bool file_outputs_are_safe(Diag *diag, const Strings *outputs, const Strings *inputs) {
    vec_each (output, outputs) {
        if (!file_spares_inputs(diag, *output, inputs)) {
            return false;
        }
        for (const char **earlier = outputs->items; earlier < output; earlier++) {
            if (*earlier && *output && is_same_output(diag->arena, *earlier, *output)) {
                return diag_error(diag, "two outputs would both be written to %s", *output);
            }
        }
    }
    return true;
}

static bool write_in_memory(Arena *arena, FileWriter *writer, void *context, Bytes *contents) {
    const int descriptor = memfd_create("output", MFD_CLOEXEC);
    return descriptor >= 0 &&
           close_keeping_errno(descriptor, writer(descriptor, context) &&
                                               lseek(descriptor, 0, SEEK_SET) == 0 &&
                                               file_read_descriptor(arena, descriptor, contents));
}

bool file_create_in_memory(Diag *diag, FileWriter *writer, void *context, Bytes *contents) {
    return write_in_memory(diag->arena, writer, context, contents) ||
           diag_error(diag, "cannot build the program in memory: %s%s", strerror(errno),
                      errno == EFBIG ? " (the limit of 'ulimit -f' applies to this too)" : "");
}

// Writes beside the target and renames, so that a failure leaves any old file as it was.
static bool replace_file(Arena *arena, const char *path, bool executable, FileWriter *writer,
                         void *context) {
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    char *temporary = (char *)file_beside(arena, target, ".partial-XXXXXX");
    const int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, (executable ? 0777 : 0666) & ~mask);
    if (close_keeping_errno(descriptor, writer(descriptor, context))) {
        unlink(target); // renaming over a file makes ext4 write the new one to disk at once
        if (rename(temporary, target) == 0) {
            return true;
        }
    }
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool write_stream(const char *path, Bytes contents) {
    if (same_text(path, "-") || same_text(path, "/dev/stdout")) {
        return file_write_descriptor(STDOUT_FILENO, contents);
    }
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return descriptor >= 0 &&
           close_keeping_errno(descriptor, file_write_descriptor(descriptor, contents));
}

static bool is_stream(const char *path) {
    struct stat status;
    return same_text(path, "-") || starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool report_failure(Diag *diag, const char *path) {
    return diag_error(diag, "cannot write %s: %s", same_text(path, "-") ? "standard output" : path,
                      strerror(errno));
}

bool file_create(Diag *diag, const char *path, bool executable, FileWriter *writer, void *context) {
    Bytes contents;
    const bool written = is_stream(path)
                             ? write_in_memory(diag->arena, writer, context, &contents) &&
                                   write_stream(path, contents)
                             : replace_file(diag->arena, path, executable, writer, context);
    return written || report_failure(diag, path);
}

static bool write_bytes(int descriptor, void *contents) {
    return file_write_descriptor(descriptor, *(const Bytes *)contents);
}

bool file_save(Diag *diag, const char *path, Bytes contents) {
    const bool written = is_stream(path)
                             ? write_stream(path, contents)
                             : replace_file(diag->arena, path, false, write_bytes, &contents);
    return written || report_failure(diag, path);
}
