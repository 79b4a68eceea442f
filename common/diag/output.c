// Each file is written beside its target and then renamed, with signals held off meanwhile. So a
// failure or a Ctrl-C leaves the old file as it was, and nothing half-written.
#include "common/diag/output.h"

#include "common/diag/diag.h"
#include "common/host/signals.h"

#include <errno.h>

bool output_is_stream(const char *path) {
    FileStatus status;
    return same_text(path, "-") || starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           (host_status(path, true, &status) == 0 && status.type != FILE_REGULAR);
}

static bool write_contents(int32_t descriptor, const Output *output) {
    return output->writer ? output->writer(descriptor, output->context)
                          : file_write_descriptor(descriptor, output->contents);
}

// The errno of the first failure stands.
static bool close_after(int32_t descriptor, bool succeeded) {
    const int cause = errno;
    const int32_t closed = host_close(descriptor);
    errno = cause;
    return succeeded && host_succeeded(closed);
}

static bool write_in_memory(Arena *arena, FileWriter *writer, void *context, Bytes *contents) {
    const int32_t descriptor = host_create_nameless();
    return host_succeeded(descriptor) &&
           close_after(descriptor, writer(descriptor, context) &&
                                       host_succeeded(host_seek(descriptor, 0, FROM_START)) &&
                                       file_read_descriptor(arena, descriptor, contents));
}

bool output_in_memory(Diag *diag, FileWriter *writer, void *context, Bytes *contents) {
    return write_in_memory(diag->arena, writer, context, contents) ||
           diag_error(diag, "cannot build the program in memory: %s%s", strerror(errno),
                      errno == EFBIG ? " (the limit of 'ulimit -f' applies to this too)" : "");
}

static bool write_stream(Arena *arena, const Output *output) {
    Bytes contents = output->contents;
    if (output->writer && !write_in_memory(arena, output->writer, output->context, &contents)) {
        return false;
    }
    if (same_text(output->path, "-") || same_text(output->path, "/dev/stdout")) {
        return file_write_descriptor(STREAM_OUT, contents);
    }
    const int32_t descriptor = host_open(output->path, OPEN_WRITE | OPEN_APPEND, 0);
    return host_succeeded(descriptor) &&
           close_after(descriptor, file_write_descriptor(descriptor, contents));
}

Staging output_staging(Arena *arena, const char *path) {
    char resolved[HOST_PATH_MAX];
    const char *target =
        host_real_path(path, resolved) == 0 ? arena_printf(arena, "%s", resolved) : path;
    return (Staging){(char *)file_beside(arena, target, ".partial-XXXXXX"), target};
}

static bool report_failure(Diag *diag, const char *path) {
    return diag_error(diag, "cannot write %s: %s", same_text(path, "-") ? "standard output" : path,
                      strerror(errno));
}

// Leaves no temporary file if it fails.
static bool stage(Diag *diag, const Output *output, const Staging *staging) {
    const bool executable = output->kind == OUTPUT_PROGRAM || output->kind == OUTPUT_LIBRARY;
    const int32_t descriptor = host_create_temporary(staging->temporary, executable);
    if (host_succeeded(descriptor) && close_after(descriptor, write_contents(descriptor, output))) {
        return true;
    }
    report_failure(diag, output->path);
    if (descriptor >= 0) {
        host_remove(staging->temporary);
    }
    return false;
}

static bool write_files(Diag *diag, const Outputs *files) {
    Staging *stagings = arena_array(diag->arena, Staging, files->count);
    for (uint32_t i = 0; i < files->count; i++) {
        stagings[i] = output_staging(diag->arena, files->items[i].path);
    }
    host_hold_signals();
    uint32_t staged = 0;
    while (staged < files->count && stage(diag, &files->items[staged], &stagings[staged])) {
        staged++;
    }
    bool written = staged == files->count;
    for (uint32_t i = 0; i < staged; i++) {
        written =
            written && (host_succeeded(host_replace(stagings[i].temporary, stagings[i].target)) ||
                        report_failure(diag, files->items[i].path));
        if (!written) {
            host_remove(stagings[i].temporary);
        }
    }
    host_release_signals();
    return written;
}

// Streams come first, since what has gone down one cannot be taken back.
bool outputs_write(Diag *diag, const Outputs *outputs) {
    Outputs files = {0};
    vec_each (output, outputs) {
        if (!output_is_stream(output->path)) {
            vec_add(diag->arena, &files, *output);
        } else if (!write_stream(diag->arena, output)) {
            return report_failure(diag, output->path);
        }
    }
    return files.count == 0 || write_files(diag, &files);
}

bool output_save(Diag *diag, const char *path, Bytes contents) {
    Output output = {.path = path, .contents = contents};
    return outputs_write(diag, &(Outputs){.items = &output, .count = 1});
}
