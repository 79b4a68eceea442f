#include "sim/os/process/paths.h"

#include "common/base/file.h"

#include <errno.h>
#include <stdio.h>

static const Access *rule_for_files(Process *process) {
    const ProcessOptions *options = process->options;
    if (process->has_access) {
        return &process->access;
    }
    process->has_access = true;
    vec_each (folder, &options->allowed_folders) {
        access_allow_folder(process->arena, &process->access, *folder);
    }
    vec_each (output, &options->outputs) {
        access_guard(process->arena, &process->access, *output);
    }
    if (!options->sandbox) {
        access_allow_folder(process->arena, &process->access, ".");
        for (uint32_t i = 1; i < options->arguments.count; i++) {
            access_allow_file(process->arena, &process->access, options->arguments.items[i]);
        }
    }
    return &process->access;
}

bool paths_leads_to_output(Process *process, const char *resolved) {
    return access_leads_to_guarded(rule_for_files(process), resolved);
}

// Libraries look for these unasked, and do without: they use UTC, the C locale and the clock.
static bool is_library_probe(const char *name) {
    return same_text(name, "/etc/localtime") || same_text(name, "/dev/urandom") ||
           starts_with(name, "/usr/share/zoneinfo/") || starts_with(name, "/usr/lib/locale/") ||
           starts_with(name, "/usr/share/locale/");
}

static void explain_refusal(Machine *machine, const char *name, AccessVerdict verdict) {
    const char *reason = "it is outside the current folder";
    const char *cure = "allow its folder with --allow-dir DIR, or name it as an argument";
    if (verdict == ACCESS_GUARDED) {
        reason = "mrun needs it for one of its own outputs";
        cure = NULL;
    } else if (verdict == ACCESS_BROKEN_LINK && !process_of(machine)->options->sandbox) {
        reason = "it is a link to a file that does not exist";
        cure = NULL;
    } else if (process_of(machine)->options->sandbox) {
        reason = "it runs under --sandbox";
        cure = "--allow-dir DIR allows a folder";
    }
    char message[HOST_PATH_MAX + 100];
    snprintf(message, sizeof message, "the program may not open '%s': %s", name, reason);
    process_note(machine, message, cure);
}

static int32_t read_path(Machine *machine, uint32_t address, char name[HOST_PATH_MAX]) {
    uint32_t length = 0;
    if (!memory_string_length(&machine->memory, address, HOST_PATH_MAX, &length)) {
        return -EFAULT;
    }
    if (length == HOST_PATH_MAX) {
        return -ENAMETOOLONG;
    }
    memory_read(&machine->memory, address, name, length + 1);
    return length ? 0 : -ENOENT;
}

// The folder that a relative path starts from, or null for the host's current one.
static int32_t find_folder(const Process *process, int32_t number, const char **folder) {
    *folder = process->folder;
    if (number == CURRENT_FOLDER) {
        return 0;
    }
    if (number < 0 || number >= MAX_DESCRIPTORS || !process->descriptors[number].is_open) {
        return -EBADF;
    }
    *folder = process->descriptors[number].path;
    return *folder ? 0 : -ENOTDIR;
}

// Resolving drops a final "/", "." or "..", but Linux gives each a meaning: "d/x/" must be a
// folder, and "d/." cannot be removed. This puts it back, so that the host applies the same rules.
static int32_t restore_ending(const char *path, char resolved[HOST_PATH_MAX]) {
    char spelt[HOST_PATH_MAX];
    const size_t length = file_length_without_slashes(path);
    snprintf(spelt, sizeof spelt, "%.*s", (int)length, path);
    const char *name = file_base_name(spelt);
    if (same_text(name, ".") || same_text(name, "..")) {
        snprintf(resolved, HOST_PATH_MAX, "%s", spelt);
        return 0;
    }
    const size_t used = strlen(resolved);
    return (size_t)snprintf(resolved + used, HOST_PATH_MAX - used, "%s", path[length] ? "/" : "") <
                   HOST_PATH_MAX - used
               ? 0
               : -ENAMETOOLONG;
}

int32_t paths_resolve(Machine *machine, GuestPath path, char resolved[HOST_PATH_MAX]) {
    Process *process = process_of(machine);
    char name[HOST_PATH_MAX];
    char joined[2 * HOST_PATH_MAX];
    const char *folder = NULL;
    int32_t failure = read_path(machine, path.address, name);
    failure =
        failure || file_is_absolute(name) ? failure : find_folder(process, path.folder, &folder);
    if (failure) {
        return failure;
    }
    snprintf(joined, sizeof joined, "%s%s%s", folder ? folder : "", folder ? "/" : "", name);
    const bool keeps_link =
        path.use >= MAKES_NAME || (path.use == USES_LINK && !ends_with(name, "/"));
    AccessVerdict verdict = access_check(rule_for_files(process), joined,
                                         keeps_link ? KEEP_LAST_LINK : FOLLOW_LAST_LINK, resolved);
    if (verdict == ACCESS_NO_SUCH_PATH) {
        return -errno;
    }
    if (verdict == ACCESS_REFUSED && path.only_looks &&
        access_passes_through(rule_for_files(process), resolved)) {
        verdict = ACCESS_ALLOWED;
    }
    if (verdict == ACCESS_ALLOWED && (path.use == CHANGES_MODE || path.use == REMOVES_NAME) &&
        paths_leads_to_output(process, resolved)) {
        verdict = ACCESS_GUARDED;
    }
    if (verdict == ACCESS_ALLOWED) {
        return path.use >= MAKES_NAME || ends_with(name, "/") ? restore_ending(joined, resolved)
                                                              : 0;
    }
    if (!path.quiet && !is_library_probe(name)) {
        explain_refusal(machine, name, verdict);
    }
    return -EACCES;
}
