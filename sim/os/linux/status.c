// Linux's calls that describe files and list folders, with the structures as MIPS lays them out.
// The offsets here count words.
#include "sim/os/linux/linux.h"
#include "sim/os/process/files.h"

enum { BLOCK_SIZE = 4096, SECTOR_SIZE = 512, TYPE_SHIFT = 12 };

typedef int32_t StatusWriter(Machine *machine, uint32_t address, const FileStatus *status);

static uint32_t mode_of(const FileStatus *status) {
    return (uint32_t)status->type << TYPE_SHIFT | status->permissions;
}

static uint64_t sectors_of(const FileStatus *status) {
    return align_up(status->size, BLOCK_SIZE) / SECTOR_SIZE;
}

// A program that is built without large-file support gives up at a number that does not fit.
static uint32_t small_inode(uint64_t inode) {
    return inode & INT32_MAX ? inode & INT32_MAX : 1;
}

static void put_times(uint32_t *words, const FileStatus *status) {
    const FileTime times[] = {status->accessed, status->modified, status->changed};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        words[2 * i] = (uint32_t)times[i].seconds;
        words[2 * i + 1] = times[i].nanoseconds;
    }
}

static int32_t put_stat(Machine *machine, uint32_t address, const FileStatus *status) {
    enum {
        DEVICE = 0,
        INODE = 4,
        MODE,
        LINKS_TO_IT,
        USER,
        GROUP,
        SIZE = 12,
        TIMES = 14,
        BLOCK = 20,
        SECTORS,
        WORDS = 36
    };
    uint32_t words[WORDS] = {[DEVICE] = (uint32_t)status->device,
                             [INODE] = small_inode(status->inode),
                             [MODE] = mode_of(status),
                             [LINKS_TO_IT] = status->links,
                             [USER] = GUEST_ID,
                             [GROUP] = GUEST_ID,
                             [SIZE] = (uint32_t)status->size,
                             [BLOCK] = BLOCK_SIZE,
                             [SECTORS] = (uint32_t)sectors_of(status)};
    put_times(words + TIMES, status);
    return status->size > INT32_MAX ? -EOVERFLOW : linux_put_words(machine, address, words, WORDS);
}

static int32_t put_stat64(Machine *machine, uint32_t address, const FileStatus *status) {
    enum {
        DEVICE = 0,
        INODE = 4,
        MODE = 6,
        LINKS_TO_IT,
        USER,
        GROUP,
        SIZE = 14,
        TIMES = 16,
        BLOCK = 22,
        SECTORS = 24,
        WORDS = 26
    };
    uint32_t words[WORDS] = {[DEVICE] = (uint32_t)status->device,
                             [MODE] = mode_of(status),
                             [LINKS_TO_IT] = status->links,
                             [USER] = GUEST_ID,
                             [GROUP] = GUEST_ID,
                             [BLOCK] = BLOCK_SIZE};
    linux_split(machine, small_inode(status->inode), words + INODE);
    linux_split(machine, status->size, words + SIZE);
    linux_split(machine, sectors_of(status), words + SECTORS);
    put_times(words + TIMES, status);
    return linux_put_words(machine, address, words, WORDS);
}

static int32_t put_statx(Machine *machine, uint32_t address, const FileStatus *status) {
    enum {
        KNOWN = 0,
        BLOCK,
        LINKS_TO_IT = 4,
        USER,
        GROUP,
        MODE,
        INODE,
        SIZE = 10,
        SECTORS = 12,
        ACCESSED = 16,
        CHANGED = 24,
        MODIFIED = 28,
        MAJOR = 34,
        MINOR,
        WORDS = 64
    };
    enum { BASIC_FIELDS = 0x7ff };
    const uint32_t device = (uint32_t)status->device;
    // The mode has 16 bits, and is the first half of its word.
    const uint32_t mode_shift = machine->memory.big_endian ? 16 : 0;
    uint32_t words[WORDS] = {[KNOWN] = BASIC_FIELDS,
                             [BLOCK] = BLOCK_SIZE,
                             [LINKS_TO_IT] = status->links,
                             [USER] = GUEST_ID,
                             [GROUP] = GUEST_ID,
                             [MODE] = mode_of(status) << mode_shift,
                             [ACCESSED + 2] = status->accessed.nanoseconds,
                             [CHANGED + 2] = status->changed.nanoseconds,
                             [MODIFIED + 2] = status->modified.nanoseconds,
                             [MAJOR] = bit_field(device, 8, 12),
                             [MINOR] = bit_field(device, 0, 8) | bit_field(device, 20, 12) << 8};
    linux_split(machine, small_inode(status->inode), words + INODE);
    linux_split(machine, status->size, words + SIZE);
    linux_split(machine, sectors_of(status), words + SECTORS);
    linux_split(machine, (uint64_t)status->accessed.seconds, words + ACCESSED);
    linux_split(machine, (uint64_t)status->changed.seconds, words + CHANGED);
    linux_split(machine, (uint64_t)status->modified.seconds, words + MODIFIED);
    return linux_put_words(machine, address, words, WORDS);
}

static int64_t describe_descriptor(Machine *machine, uint32_t number, uint32_t address,
                                   StatusWriter *put) {
    FileStatus status;
    const int32_t failure = host_describe(files_host(machine, number), &status);
    return failure ? failure : put(machine, address, &status);
}

static int64_t describe_path(Machine *machine, GuestPath path, uint32_t address,
                             StatusWriter *put) {
    char resolved[HOST_PATH_MAX];
    FileStatus status;
    path.only_looks = true;
    int32_t failure = paths_resolve(machine, path, resolved);
    failure = failure ? failure : host_status(resolved, false, &status);
    return failure ? failure : put(machine, address, &status);
}

// `arg` starts with a folder's descriptor and a path.
static int64_t describe_at(Machine *machine, const uint32_t *arg, uint32_t flags, uint32_t address,
                           StatusWriter *put) {
    uint32_t length = 1;
    memory_string_length(&machine->memory, arg[1], 1, &length);
    if ((flags & GUEST_AT_EMPTY_PATH) && length == 0) {
        return describe_descriptor(machine, arg[0], address, put);
    }
    return describe_path(
        machine,
        (GuestPath){(int32_t)arg[0], arg[1], flags & GUEST_AT_NO_FOLLOW ? USES_LINK : USES_TARGET},
        address, put);
}

LINUX_CALL(stat) {
    return describe_path(machine, (GuestPath){CURRENT_FOLDER, arg[0], USES_TARGET}, arg[1],
                         put_stat);
}

LINUX_CALL(lstat) {
    return describe_path(machine, (GuestPath){CURRENT_FOLDER, arg[0], USES_LINK}, arg[1], put_stat);
}

LINUX_CALL(fstat) {
    return describe_descriptor(machine, arg[0], arg[1], put_stat);
}

LINUX_CALL(stat64) {
    return describe_path(machine, (GuestPath){CURRENT_FOLDER, arg[0], USES_TARGET}, arg[1],
                         put_stat64);
}

LINUX_CALL(lstat64) {
    return describe_path(machine, (GuestPath){CURRENT_FOLDER, arg[0], USES_LINK}, arg[1],
                         put_stat64);
}

LINUX_CALL(fstat64) {
    return describe_descriptor(machine, arg[0], arg[1], put_stat64);
}

LINUX_CALL(fstatat64) {
    return describe_at(machine, arg, arg[3], arg[2], put_stat64);
}

LINUX_CALL(statx) {
    return describe_at(machine, arg, arg[2], linux_stack_argument(machine, 4), put_statx);
}

// A struct linux_dirent64. Returns its size, or 0 if there is no room for it.
static uint32_t put_entry(const Machine *machine, const Descriptor *folder, uint8_t *bytes,
                          size_t room) {
    enum { INODE_AT = 0, NEXT_AT = 8, SIZE_AT = 16, TYPE_AT = 18, NAME_AT = 19 }; // in bytes
    const bool big_endian = machine->memory.big_endian;
    const FolderEntry *entry = &folder->entries[folder->next_entry];
    const uint32_t size = (uint32_t)align_up(NAME_AT + strlen(entry->name) + 1, 8);
    if (size > room) {
        return 0;
    }
    write_sized(bytes + INODE_AT, small_inode(entry->inode), 8, big_endian);
    write_sized(bytes + NEXT_AT, folder->next_entry + 1, 8, big_endian);
    write_u16(bytes + SIZE_AT, (uint16_t)size, big_endian);
    bytes[TYPE_AT] = (uint8_t)entry->type;
    memcpy(bytes + NAME_AT, entry->name, strlen(entry->name) + 1);
    return size;
}

LINUX_CALL(getdents64) {
    Descriptor *folder = files_find(process_of(machine), arg[0]);
    if (!folder || !folder->path) {
        return folder ? -ENOTDIR : -EBADF;
    }
    if (!folder->entries || folder->next_entry == 0) {
        free(folder->entries);
        folder->entries = NULL;
        const int32_t count = host_list_folder(folder->path, &folder->entries);
        if (count < 0) {
            return count;
        }
        folder->entry_count = (uint32_t)count;
    }
    uint8_t bytes[PAGE_BYTES] = {0};
    uint32_t used = 0;
    for (; folder->next_entry < folder->entry_count; folder->next_entry++) {
        const uint32_t size =
            put_entry(machine, folder, bytes + used, min_u64(arg[2], sizeof bytes) - used);
        if (size == 0 && used == 0) {
            return -EINVAL;
        }
        if (size == 0) {
            break;
        }
        used += size;
    }
    return linux_put_bytes(machine, arg[1], bytes, used) ? -EFAULT : (int64_t)used;
}
