// Linux's calls on paths and folders. files.c decides what may be reached.
#include "sim/os/files.h"
#include "sim/os/linux.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HERE ((uint32_t)CURRENT_FOLDER)

// A folder's descriptor and a path, as the calls that end in "at" take them.
static GuestPath path_at(const uint32_t *arg, LastLink last_link) {
    return (GuestPath){(int32_t)arg[0], arg[1], last_link};
}

LINUX_CALL(openat) {
    const LastLink last_link = arg[2] & GUEST_NO_FOLLOW ? KEEP_LAST_LINK : FOLLOW_LAST_LINK;
    return files_open(machine, path_at(arg, last_link), linux_host_flags(arg[2]), arg[3]);
}

LINUX_CALL(open) {
    return linux_openat(machine, (const uint32_t[]){HERE, arg[0], arg[1], arg[2]});
}

LINUX_CALL(creat) {
    return linux_open(machine,
                      (const uint32_t[]){arg[0], 1 | GUEST_CREATE | GUEST_TRUNCATE, arg[1]});
}

LINUX_CALL(unlinkat) {
    char path[PATH_MAX];
    const int32_t failure = files_resolve(machine, path_at(arg, KEEP_LAST_LINK), path);
    return failure ? failure : host_result(arg[2] & AT_REMOVEDIR ? rmdir(path) : unlink(path));
}

LINUX_CALL(unlink) {
    return linux_unlinkat(machine, (const uint32_t[]){HERE, arg[0], 0});
}

LINUX_CALL(rmdir) {
    return linux_unlinkat(machine, (const uint32_t[]){HERE, arg[0], AT_REMOVEDIR});
}

LINUX_CALL(mkdirat) {
    char path[PATH_MAX];
    const int32_t failure = files_resolve(machine, path_at(arg, KEEP_LAST_LINK), path);
    return failure ? failure : host_result(mkdir(path, arg[2] & 0777));
}

LINUX_CALL(mkdir) {
    return linux_mkdirat(machine, (const uint32_t[]){HERE, arg[0], arg[1]});
}

LINUX_CALL(renameat) {
    char from[PATH_MAX];
    char to[PATH_MAX];
    int32_t failure = files_resolve(machine, path_at(arg, KEEP_LAST_LINK), from);
    failure = failure ? failure : files_resolve(machine, path_at(arg + 2, KEEP_LAST_LINK), to);
    return failure ? failure : host_result(rename(from, to));
}

LINUX_CALL(rename) {
    return linux_renameat(machine, (const uint32_t[]){HERE, arg[0], HERE, arg[1]});
}

LINUX_CALL(faccessat) {
    char path[PATH_MAX];
    const int32_t failure = files_resolve(machine, path_at(arg, FOLLOW_LAST_LINK), path);
    return failure ? failure : host_result(access(path, (int)arg[2]));
}

LINUX_CALL(access) {
    return linux_faccessat(machine, (const uint32_t[]){HERE, arg[0], arg[1]});
}

LINUX_CALL(chmod) {
    char path[PATH_MAX];
    const int32_t failure = files_resolve(machine, (GuestPath){CURRENT_FOLDER, arg[0]}, path);
    return failure ? failure : host_result(chmod(path, arg[1] & 0777));
}

static int64_t truncate_path(Machine *machine, uint32_t address, off_t size) {
    char path[PATH_MAX];
    const int32_t failure = files_resolve(machine, (GuestPath){CURRENT_FOLDER, address}, path);
    return failure ? failure : host_result(truncate(path, size));
}

LINUX_CALL(truncate) {
    return truncate_path(machine, arg[0], (int32_t)arg[1]);
}

LINUX_CALL(truncate64) {
    return truncate_path(machine, arg[0], (off_t)linux_join(machine, arg + 2));
}

// The C library asks for /proc/self/exe as it starts, and manages without.
LINUX_CALL(readlink) {
    char path[PATH_MAX];
    char target[PATH_MAX];
    const GuestPath link = {CURRENT_FOLDER, arg[0], KEEP_LAST_LINK, .quiet = true};
    const int32_t failure = files_resolve(machine, link, path);
    const int64_t size =
        failure ? failure : host_result(readlink(path, target, min_u64(arg[2], sizeof target)));
    return size < 0 || linux_put_bytes(machine, arg[1], target, (size_t)size) == 0 ? size : -EFAULT;
}

static int64_t change_folder(Process *process, const char *path) {
    free(process->folder);
    process->folder = strdup(path);
    return 0;
}

LINUX_CALL(fchdir) {
    const Descriptor *folder = files_find(machine->process, arg[0]);
    return !folder        ? -EBADF
           : folder->path ? change_folder(machine->process, folder->path)
                          : -ENOTDIR;
}

LINUX_CALL(chdir) {
    char path[PATH_MAX];
    struct stat status;
    const int32_t failure = files_resolve(machine, (GuestPath){CURRENT_FOLDER, arg[0]}, path);
    if (failure || stat(path, &status) != 0) {
        return failure ? failure : -errno;
    }
    return S_ISDIR(status.st_mode) ? change_folder(machine->process, path) : -ENOTDIR;
}

LINUX_CALL(getcwd) {
    char own[PATH_MAX];
    const char *folder =
        machine->process->folder ? machine->process->folder : getcwd(own, sizeof own);
    if (!folder) {
        return -errno;
    }
    const size_t size = strlen(folder) + 1;
    return size > arg[1]                                    ? -ERANGE
           : linux_put_bytes(machine, arg[0], folder, size) ? -EFAULT
                                                            : (int64_t)size;
}

static void turn_field(const Machine *machine, void *field, size_t size) {
    uint8_t *bytes = field;
    for (size_t i = 0; machine->memory.big_endian != HOST_IS_BIG_ENDIAN && i < size / 2; i++) {
        const uint8_t first = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = first;
    }
}

// The next two structures are laid out alike on every Linux, apart from the byte order.
#define TURN(field) turn_field(machine, &(field), sizeof(field))

static int64_t put_status(Machine *machine, uint32_t address, struct statx *status) {
    struct statx_timestamp *times[] = {&status->stx_atime, &status->stx_ctime, &status->stx_mtime};
    status->stx_mask &= STATX_BASIC_STATS;
    TURN(status->stx_mask), TURN(status->stx_blksize), TURN(status->stx_nlink);
    TURN(status->stx_uid), TURN(status->stx_gid), TURN(status->stx_mode), TURN(status->stx_ino);
    TURN(status->stx_size), TURN(status->stx_blocks);
    TURN(status->stx_rdev_major), TURN(status->stx_rdev_minor);
    TURN(status->stx_dev_major), TURN(status->stx_dev_minor);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        TURN(times[i]->tv_sec), TURN(times[i]->tv_nsec);
    }
    return linux_put_bytes(machine, address, status, sizeof *status);
}

LINUX_CALL(statx) {
    char path[PATH_MAX] = "";
    uint32_t length = 1;
    memory_string_length(&machine->memory, arg[1], 1, &length);
    const bool of_descriptor = (arg[2] & AT_EMPTY_PATH) && length == 0;
    const LastLink last_link = arg[2] & AT_SYMLINK_NOFOLLOW ? KEEP_LAST_LINK : FOLLOW_LAST_LINK;
    const int32_t failure =
        of_descriptor ? 0 : files_resolve(machine, path_at(arg, last_link), path);
    struct statx status = {0};
    if (failure || statx(of_descriptor ? files_host(machine, arg[0]) : AT_FDCWD, path,
                         AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &status) != 0) {
        return failure ? failure : -errno;
    }
    return put_status(machine, linux_stack_argument(machine, 4), &status);
}

LINUX_CALL(getdents64) {
    _Alignas(struct dirent64) uint8_t bytes[2 * PAGE_BYTES];
    const int64_t size = host_result(
        getdents64(files_own_host(machine, arg[0]), bytes, min_u64(arg[2], PAGE_BYTES)));
    for (int64_t at = 0; at < size;) {
        struct dirent64 *entry = (struct dirent64 *)(bytes + at);
        at += entry->d_reclen;
        // A 32-bit readdir gives up at numbers that do not fit.
        entry->d_ino = (entry->d_ino & INT32_MAX) ? entry->d_ino & INT32_MAX : 1;
        entry->d_off &= INT32_MAX;
        TURN(entry->d_ino), TURN(entry->d_off), TURN(entry->d_reclen);
    }
    return size < 0 || linux_put_bytes(machine, arg[1], bytes, (size_t)size) == 0 ? size : -EFAULT;
}
