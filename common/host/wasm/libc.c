// Calls of the C library that the linker sends here instead: see WRAPPED in packaging/portable.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
#include "common/host/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/types.h>

ssize_t __wrap_pwrite(int descriptor, const void *bytes, size_t size, off_t offset);
int __wrap_ftruncate(int descriptor, off_t size);
int __wrap_fstat(int descriptor, struct stat *status);
int __wrap_fcntl(int descriptor, int command, ...);
const char *__wrap_strerror(int number);
const char *__real_strerror(int number);

static int64_t set_errno(int64_t result) {
    if (result < 0) {
        errno = (int)-result;
    }
    return result < 0 ? -1 : result;
}

// libelf writes through these four.

ssize_t __wrap_pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
    return (ssize_t)set_errno(host_write(descriptor, bytes, size, offset));
}

int __wrap_ftruncate(int descriptor, off_t size) {
    return (int)set_errno(host_resize(descriptor, size));
}

int __wrap_fstat(int descriptor, struct stat *status) {
    FileStatus ours = {0};
    const int32_t result = host_describe(descriptor, &ours);
    *status = (struct stat){.st_mode = ours.permissions, .st_size = (off_t)ours.size};
    return (int)set_errno(result);
}

// It only asks whether the descriptor is open.
int __wrap_fcntl(int descriptor, int command, ...) {
    (void)command;
    return (int)set_errno(host_flags(descriptor));
}

// Where musl's words are not glibc's, so that a message is the same on every system.
const char *__wrap_strerror(int number) {
    switch (number) {
    case EADDRINUSE: return "Address already in use";
    case EBUSY: return "Device or resource busy";
    case EDQUOT: return "Disk quota exceeded";
    case EIO: return "Input/output error";
    case ELOOP: return "Too many levels of symbolic links";
    case EMFILE: return "Too many open files";
    case ENAMETOOLONG: return "File name too long";
    case ENOMEM: return "Cannot allocate memory";
    case ESPIPE: return "Illegal seek";
    default: return __real_strerror(number);
    }
}
// NOLINTEND(bugprone-reserved-identifier)
