// Linux's calls on descriptors and paths. files.c decides what may be reached.
#include "sim/os/files.h"
#include "sim/os/linux.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define HERE ((uint32_t)CURRENT_FOLDER)
enum { GUEST_NO_FOLLOW = 0x20000, GUEST_CREATE = 0x100, GUEST_TRUNCATE = 0x200 };

static const struct {
    uint32_t guest;
    int host;
} open_flags[] = {
    {1, O_WRONLY},
    {2, O_RDWR},
    {0x8, O_APPEND},
    {0x80, O_NONBLOCK},
    {GUEST_CREATE, O_CREAT},
    {GUEST_TRUNCATE, O_TRUNC},
    {0x400, O_EXCL},
    {0x10000, O_DIRECTORY},
    {GUEST_NO_FOLLOW, O_NOFOLLOW},
};

static int host_flags(uint32_t guest) {
    int host = 0;
    for (size_t i = 0; i < COUNT_OF(open_flags); i++) {
        host |= guest & open_flags[i].guest ? open_flags[i].host : 0;
    }
    return host;
}

static uint32_t guest_flags(int host) {
    uint32_t guest = 0;
    for (size_t i = 0; i < COUNT_OF(open_flags); i++) {
        guest |= host & open_flags[i].host ? open_flags[i].guest : 0;
    }
    return guest;
}

// A folder's descriptor and a path, as the calls that end in "at" take them.
static GuestPath path_at(const uint32_t *arg, LastLink last_link) {
    return (GuestPath){(int32_t)arg[0], arg[1], last_link};
}

// -1 unless it is open, which the host then reports as EBADF.
static int host_of(Machine *machine, uint32_t number) {
    const Descriptor *descriptor = files_find(machine->process, number);
    return descriptor ? descriptor->host : -1;
}

// The same for calls that would change a file: the console's may belong to a grader.
static int own_host_of(Machine *machine, uint32_t number) {
    const Descriptor *descriptor = files_find(machine->process, number);
    return descriptor && !descriptor->is_console ? descriptor->host : -1;
}

// Reading and writing

LINUX_CALL(read) {
    return files_read(machine, arg[0], (Range){arg[1], arg[2]}, AT_POSITION);
}

LINUX_CALL(write) {
    return files_write(machine, arg[0], (Range){arg[1], arg[2]}, AT_POSITION);
}

typedef int32_t Transfer(Machine *machine, uint32_t number, Range buffer, int64_t offset);

static int64_t transfer_at_offset(Machine *machine, const uint32_t *arg, Transfer *transfer) {
    const uint32_t halves[] = {linux_stack_argument(machine, 4), linux_stack_argument(machine, 5)};
    const uint64_t offset = linux_join(machine, halves);
    return offset > INT64_MAX / 2
               ? -EINVAL
               : transfer(machine, arg[0], (Range){arg[1], arg[2]}, (int64_t)offset);
}

LINUX_CALL(pread64) {
    return transfer_at_offset(machine, arg, files_read);
}

LINUX_CALL(pwrite64) {
    return transfer_at_offset(machine, arg, files_write);
}

static int64_t transfer_several(Machine *machine, const uint32_t *arg, Transfer *transfer) {
    enum { MAX_BUFFERS = 1024 };
    int64_t total = 0;
    if (arg[2] > MAX_BUFFERS) {
        return -EINVAL;
    }
    for (uint32_t i = 0; i < arg[2] && machine->stop.kind == STOP_NONE; i++) {
        uint32_t buffer[2] = {0};
        int32_t done = linux_get_words(machine, arg[1] + 8 * i, buffer, 2);
        done = done ? done : transfer(machine, arg[0], (Range){buffer[0], buffer[1]}, AT_POSITION);
        if (done < 0) {
            return total ? total : done;
        }
        total += done;
        if ((uint32_t)done < buffer[1]) {
            break;
        }
    }
    return total;
}

LINUX_CALL(readv) {
    return transfer_several(machine, arg, files_read);
}

LINUX_CALL(writev) {
    return transfer_several(machine, arg, files_write);
}

// Standard output is a stream, whatever it is connected to.
static int64_t seek(Machine *machine, uint32_t number, int64_t offset, uint32_t whence) {
    const Descriptor *descriptor = files_find(machine->process, number);
    if (descriptor && descriptor->is_console) {
        if (descriptor->host != machine->process->console->input_descriptor) {
            return -ESPIPE;
        }
        console_unread(machine->process->console);
    }
    return host_result(lseek(host_of(machine, number), offset, (int)whence));
}

LINUX_CALL(lseek) {
    const int64_t position = seek(machine, arg[0], (int32_t)arg[1], arg[2]);
    return position > INT32_MAX ? -EOVERFLOW : position;
}

LINUX_CALL(llseek) {
    const int64_t offset = (int64_t)((uint64_t)arg[1] << 32 | arg[2]);
    const int64_t position = seek(machine, arg[0], offset, linux_stack_argument(machine, 4));
    uint32_t words[2];
    linux_split(machine, (uint64_t)position, words);
    return position < 0 ? position : linux_put_words(machine, arg[3], words, 2);
}

LINUX_CALL(ftruncate) {
    return host_result(ftruncate(own_host_of(machine, arg[0]), (int32_t)arg[1]));
}

LINUX_CALL(ftruncate64) {
    return host_result(
        ftruncate(own_host_of(machine, arg[0]), (off_t)linux_join(machine, arg + 2)));
}

LINUX_CALL(fsync) {
    return files_find(machine->process, arg[0]) ? 0 : -EBADF;
}

LINUX_CALL(fdatasync) {
    return linux_fsync(machine, arg);
}

LINUX_CALL(fchmod) {
    return host_result(fchmod(own_host_of(machine, arg[0]), arg[1] & 0777));
}

// Descriptors

LINUX_CALL(openat) {
    const LastLink last_link = arg[2] & GUEST_NO_FOLLOW ? KEEP_LAST_LINK : FOLLOW_LAST_LINK;
    return files_open(machine, path_at(arg, last_link), host_flags(arg[2]), arg[3]);
}

LINUX_CALL(open) {
    return linux_openat(machine, (const uint32_t[]){HERE, arg[0], arg[1], arg[2]});
}

LINUX_CALL(creat) {
    return linux_open(machine,
                      (const uint32_t[]){arg[0], 1 | GUEST_CREATE | GUEST_TRUNCATE, arg[1]});
}

LINUX_CALL(close) {
    return files_close(machine->process, arg[0]);
}

LINUX_CALL(dup) {
    return files_duplicate(machine->process, arg[0], 0);
}

LINUX_CALL(dup2) {
    if (!files_find(machine->process, arg[0]) || arg[1] >= MAX_DESCRIPTORS) {
        return -EBADF;
    }
    if (arg[0] == arg[1]) {
        return arg[1];
    }
    files_close(machine->process, arg[1]);
    return files_duplicate(machine->process, arg[0], arg[1]);
}

LINUX_CALL(dup3) {
    return arg[0] == arg[1] ? -EINVAL : linux_dup2(machine, arg);
}

LINUX_CALL(pipe2) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | (host_flags(arg[1]) & O_NONBLOCK)) != 0) {
        return -errno;
    }
    uint32_t numbers[2];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        numbers[i] = (uint32_t)files_adopt(machine->process, ends[i]);
    }
    const int32_t failure =
        (int32_t)numbers[1] < 0 ? -EMFILE : linux_put_words(machine, arg[0], numbers, 2);
    for (size_t i = 0; failure && i < COUNT_OF(numbers); i++) {
        files_close(machine->process, numbers[i]);
    }
    return failure;
}

LINUX_CALL(fcntl64) {
    enum { DUPLICATE, GET_FD, SET_FD, GET_FLAGS, SET_FLAGS, DUPLICATE_CLOEXEC = 1030 };
    const int flags = fcntl(host_of(machine, arg[0]), F_GETFL);
    const int own = own_host_of(machine, arg[0]);
    if (flags < 0) {
        return -errno;
    }
    switch (arg[1]) {
    case DUPLICATE:
    case DUPLICATE_CLOEXEC: return files_duplicate(machine->process, arg[0], arg[2]);
    case GET_FD:
    case SET_FD: return 0;
    case GET_FLAGS: return guest_flags(flags);
    case SET_FLAGS: return own < 0 ? -EINVAL : host_result(fcntl(own, F_SETFL, host_flags(arg[2])));
    default: return -EINVAL;
    }
}

LINUX_CALL(ioctl) {
    enum { GET_ATTRIBUTES = 0x540d, GET_WINDOW_SIZE = 0x40087468, TERMIOS_WORDS = 10 };
    const bool big_endian = machine->memory.big_endian;
    struct winsize window;
    if (ioctl(host_of(machine, arg[0]), TIOCGWINSZ, &window) != 0) {
        return errno == EBADF ? -EBADF : -ENOTTY;
    }
    uint8_t bytes[4 * TERMIOS_WORDS] = {0};
    if (arg[1] == GET_WINDOW_SIZE) {
        write_u16(bytes, window.ws_row, big_endian);
        write_u16(bytes + 2, window.ws_col, big_endian);
        return linux_put_bytes(machine, arg[2], bytes, sizeof window);
    }
    return arg[1] == GET_ATTRIBUTES ? linux_put_bytes(machine, arg[2], bytes, sizeof bytes)
                                    : -ENOTTY;
}

// Paths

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
    if (failure || statx(of_descriptor ? host_of(machine, arg[0]) : AT_FDCWD, path,
                         AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &status) != 0) {
        return failure ? failure : -errno;
    }
    return put_status(machine, linux_stack_argument(machine, 4), &status);
}

LINUX_CALL(getdents64) {
    _Alignas(struct dirent64) uint8_t bytes[2 * PAGE_BYTES];
    const int64_t size =
        host_result(getdents64(own_host_of(machine, arg[0]), bytes, min_u64(arg[2], PAGE_BYTES)));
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
