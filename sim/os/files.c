#include "sim/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

static const Access *rule_for_files(Process *process) {
    const ProcessOptions *options = process->options;
    if (process->has_access) {
        return &process->access;
    }
    process->has_access = true;
    vec_each (folder, &options->allowed_folders) {
        access_allow_folder(process->arena, &process->access, *folder);
    }
    if (!options->sandbox) {
        access_allow_folder(process->arena, &process->access, ".");
        for (uint32_t i = 1; i < options->arguments.count; i++) {
            access_allow_file(process->arena, &process->access, options->arguments.items[i]);
        }
    }
    return &process->access;
}

// The C library looks for these unasked, and does without: it then uses UTC and the C locale.
static bool is_library_probe(const char *name) {
    return same_text(name, "/etc/localtime") || starts_with(name, "/usr/share/zoneinfo/") ||
           starts_with(name, "/usr/lib/locale/") || starts_with(name, "/usr/share/locale/");
}

static void explain_refusal(Machine *machine, const char *name) {
    const bool sandbox = machine->process->options->sandbox;
    char message[PATH_MAX + 100];
    snprintf(message, sizeof message, "the program may not open '%s': %s", name,
             sandbox ? "it runs under --sandbox" : "it is outside the current folder");
    process_note(machine, message,
                 sandbox ? "--allow-dir DIR allows a folder"
                         : "allow its folder with --allow-dir DIR, or name it as an argument");
}

static int32_t read_path(Machine *machine, uint32_t address, char name[PATH_MAX]) {
    uint32_t length = 0;
    if (!memory_string_length(&machine->memory, address, PATH_MAX, &length)) {
        return -EFAULT;
    }
    if (length == PATH_MAX) {
        return -ENAMETOOLONG;
    }
    memory_read(&machine->memory, address, name, length + 1);
    return length ? 0 : -ENOENT;
}

int32_t files_resolve(Machine *machine, GuestPath path, char resolved[PATH_MAX]) {
    Process *process = machine->process;
    char name[PATH_MAX];
    char joined[2 * PATH_MAX];
    const int32_t failure = read_path(machine, path.address, name);
    if (failure) {
        return failure;
    }
    const char *folder = name[0] == '/' ? NULL : process->folder;
    if (name[0] != '/' && path.folder != CURRENT_FOLDER) {
        const Descriptor *descriptor = files_find(process, (uint32_t)path.folder);
        if (!descriptor || !descriptor->path) {
            return descriptor ? -ENOTDIR : -EBADF;
        }
        folder = descriptor->path;
    }
    snprintf(joined, sizeof joined, "%s%s%s", folder ? folder : "", folder ? "/" : "", name);
    const AccessVerdict verdict =
        access_check(rule_for_files(process), joined, path.last_link, resolved);
    if (verdict == ACCESS_REFUSED && !path.quiet && !is_library_probe(name)) {
        explain_refusal(machine, name);
    }
    return verdict == ACCESS_ALLOWED ? 0 : verdict == ACCESS_REFUSED ? -EACCES : -errno;
}

Descriptor *files_find(Process *process, uint32_t number) {
    return number < MAX_DESCRIPTORS && process->descriptors[number].is_open
               ? &process->descriptors[number]
               : NULL;
}

int files_host(Machine *machine, uint32_t number) {
    const Descriptor *descriptor = files_find(machine->process, number);
    return descriptor ? descriptor->host : -1;
}

int files_own_host(Machine *machine, uint32_t number) {
    const Descriptor *descriptor = files_find(machine->process, number);
    return descriptor && !descriptor->is_console ? descriptor->host : -1;
}

static void release(Descriptor *descriptor) {
    if (descriptor->is_open && !descriptor->is_console) {
        close(descriptor->host);
    }
    free(descriptor->path);
    *descriptor = (Descriptor){0};
}

static int32_t enter(Process *process, Descriptor descriptor, uint32_t lowest) {
    for (uint32_t number = lowest; number < MAX_DESCRIPTORS; number++) {
        if (!process->descriptors[number].is_open) {
            process->descriptors[number] = descriptor;
            return (int32_t)number;
        }
    }
    release(&descriptor);
    return -EMFILE;
}

int32_t files_adopt(Process *process, int host) {
    return enter(process, (Descriptor){.is_open = true, .host = host}, 0);
}

// A call that the host broke off has met a signal, which stops the run.
static int32_t host_failure(Machine *machine) {
    const int cause = errno;
    machine_notice_signal(machine);
    return -cause;
}

int32_t files_open(Machine *machine, GuestPath path, int flags, uint32_t mode) {
    char resolved[PATH_MAX];
    const int32_t failure = files_resolve(machine, path, resolved);
    if (failure) {
        return failure;
    }
    const int host = open(resolved, flags | O_CLOEXEC | O_NOCTTY, mode & 0777);
    if (host < 0) {
        return host_failure(machine);
    }
    struct stat status;
    const bool is_folder = fstat(host, &status) == 0 && S_ISDIR(status.st_mode);
    const Descriptor opened = {true, false, host, is_folder ? strdup(resolved) : NULL};
    return enter(machine->process, opened, 0);
}

int32_t files_close(Process *process, uint32_t number) {
    Descriptor *descriptor = files_find(process, number);
    if (descriptor) {
        release(descriptor);
    }
    return descriptor ? 0 : -EBADF;
}

int32_t files_duplicate(Process *process, uint32_t number, uint32_t lowest) {
    const Descriptor *original = files_find(process, number);
    if (!original) {
        return -EBADF;
    }
    Descriptor copy = *original;
    copy.host = copy.is_console ? copy.host : fcntl(copy.host, F_DUPFD_CLOEXEC, 0);
    if (copy.host < 0) {
        return -errno;
    }
    copy.path = copy.path ? strdup(copy.path) : NULL;
    return enter(process, copy, lowest);
}

static int32_t read_chunk(Machine *machine, const Descriptor *from, uint8_t *bytes, uint32_t size,
                          int64_t offset) {
    if (from->is_console && offset == AT_POSITION) {
        return from->host == STDIN_FILENO
                   ? console_read(machine->process->console, machine, bytes, size)
                   : -EBADF;
    }
    const ssize_t got = offset == AT_POSITION ? read(from->host, bytes, size)
                                              : pread(from->host, bytes, size, offset);
    return got < 0 ? host_failure(machine) : (int32_t)got;
}

static bool is_regular(const Descriptor *descriptor) {
    struct stat status;
    return fstat(descriptor->host, &status) == 0 && S_ISREG(status.st_mode);
}

int32_t files_read(Machine *machine, uint32_t number, Range buffer, int64_t offset) {
    const Descriptor *from = files_find(machine->process, number);
    const uint32_t size = memory_extent(&machine->memory, buffer.start, buffer.size, PAGE_WRITE);
    if (!from || (size == 0 && buffer.size != 0)) {
        return from ? -EFAULT : -EBADF;
    }
    uint8_t bytes[CHUNK];
    uint32_t done = 0;
    int32_t got = 0;
    do { // anything but a file might keep us waiting for a second chunk
        got = read_chunk(machine, from, bytes, (uint32_t)min_u64(size - done, CHUNK),
                         offset == AT_POSITION ? offset : offset + done);
        if (got > 0) {
            memory_write(&machine->memory, buffer.start + done, bytes, (uint32_t)got);
            done += (uint32_t)got;
        }
    } while (got > 0 && done < size && is_regular(from));
    return done ? (int32_t)done : got;
}

static int32_t write_chunk(Machine *machine, const Descriptor *to, Bytes bytes, int64_t offset) {
    if (to->is_console) {
        if (to->host == STDIN_FILENO || offset != AT_POSITION) {
            return to->host == STDIN_FILENO ? -EBADF : -ESPIPE;
        }
        return console_write(machine->process->console, machine, to->host, bytes)
                   ? (int32_t)bytes.size
                   : -EIO;
    }
    const ssize_t sent = offset == AT_POSITION ? write(to->host, bytes.data, bytes.size)
                                               : pwrite(to->host, bytes.data, bytes.size, offset);
    return sent < 0 ? host_failure(machine) : (int32_t)sent;
}

int32_t files_write(Machine *machine, uint32_t number, Range buffer, int64_t offset) {
    Process *process = machine->process;
    const Descriptor *to = files_find(process, number);
    if (!to || !memory_allows(&machine->memory, buffer.start, buffer.size, PAGE_READ)) {
        return to ? -EFAULT : -EBADF;
    }
    uint8_t bytes[CHUNK];
    uint32_t done = 0;
    while (done < buffer.size && !(done && machine_notice_signal(machine))) {
        const uint32_t size =
            process_claim_output(process, (uint32_t)min_u64(buffer.size - done, CHUNK));
        if (size == 0) {
            process_stop_for_output(machine);
            break;
        }
        memory_read(&machine->memory, buffer.start + done, bytes, size);
        const int32_t sent = write_chunk(machine, to, (Bytes){bytes, size},
                                         offset == AT_POSITION ? offset : offset + done);
        process->output_bytes -= size - (sent > 0 ? (uint32_t)sent : 0);
        if (sent <= 0) {
            return done ? (int32_t)done : sent;
        }
        done += (uint32_t)sent;
    }
    return (int32_t)done;
}

void files_open_console(Process *process) {
    for (int host = STDIN_FILENO; host <= STDERR_FILENO; host++) {
        process->descriptors[host] =
            (Descriptor){.is_open = true, .is_console = true, .host = host};
    }
}

void files_close_all(Process *process) {
    for (uint32_t number = 0; number < MAX_DESCRIPTORS; number++) {
        release(&process->descriptors[number]);
    }
    free(process->folder);
    process->folder = NULL;
}
