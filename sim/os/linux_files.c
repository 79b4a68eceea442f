// Linux's calls on descriptors.
#include "sim/os/files.h"
#include "sim/os/linux.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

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

int linux_host_flags(uint32_t guest) {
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
    return host_result(lseek(files_host(machine, number), offset, (int)whence));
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
    return host_result(ftruncate(files_own_host(machine, arg[0]), (int32_t)arg[1]));
}

LINUX_CALL(ftruncate64) {
    return host_result(
        ftruncate(files_own_host(machine, arg[0]), (off_t)linux_join(machine, arg + 2)));
}

LINUX_CALL(fsync) {
    return files_find(machine->process, arg[0]) ? 0 : -EBADF;
}

LINUX_CALL(fdatasync) {
    return linux_fsync(machine, arg);
}

LINUX_CALL(fchmod) {
    return host_result(fchmod(files_own_host(machine, arg[0]), arg[1] & 0777));
}

// Descriptors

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
    if (pipe2(ends, O_CLOEXEC | (linux_host_flags(arg[1]) & O_NONBLOCK)) != 0) {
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
    const int flags = fcntl(files_host(machine, arg[0]), F_GETFL);
    const int own = files_own_host(machine, arg[0]);
    if (flags < 0) {
        return -errno;
    }
    switch (arg[1]) {
    case DUPLICATE:
    case DUPLICATE_CLOEXEC: return files_duplicate(machine->process, arg[0], arg[2]);
    case GET_FD:
    case SET_FD: return 0;
    case GET_FLAGS: return guest_flags(flags);
    case SET_FLAGS:
        return own < 0 ? -EINVAL : host_result(fcntl(own, F_SETFL, linux_host_flags(arg[2])));
    default: return -EINVAL;
    }
}

LINUX_CALL(ioctl) {
    enum { GET_ATTRIBUTES = 0x540d, GET_WINDOW_SIZE = 0x40087468, TERMIOS_WORDS = 10 };
    const bool big_endian = machine->memory.big_endian;
    struct winsize window;
    if (ioctl(files_host(machine, arg[0]), TIOCGWINSZ, &window) != 0) {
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
