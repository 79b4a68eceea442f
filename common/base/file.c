#include "common/base/file.h"

#include "common/base/capacity.h"

#include <ctype.h>
#include <errno.h>

// Below this size, copying a file is quicker than mapping it.
enum { WORTH_MAPPING = 64 << 10, READ_SIZE = 16 << 10 };

bool host_succeeded(int64_t result) {
    if (result < 0) {
        errno = (int)-result;
    }
    return result >= 0;
}

bool file_read_descriptor(Arena *arena, int32_t descriptor, Bytes *contents) {
    FileStatus status;
    if (!host_succeeded(host_describe(descriptor, &status))) {
        return false;
    }
    const size_t size =
        status.type == FILE_REGULAR ? (size_t)min_u64(status.size, MAX_FILE_SIZE + 1) : 0;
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
        const int64_t got = host_read(descriptor, buffer.items + buffer.count,
                                      buffer.capacity - buffer.count, AT_POSITION);
        if (!host_succeeded(got)) {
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

bool file_read(Arena *arena, const char *path, Bytes *contents) {
    if (same_text(path, "-")) {
        return file_read_descriptor(arena, STREAM_IN, contents);
    }
    const int32_t descriptor = host_open(path, 0, 0);
    if (!host_succeeded(descriptor)) {
        return false;
    }
    const int cause = file_read_descriptor(arena, descriptor, contents) ? 0 : errno;
    host_close(descriptor);
    return host_succeeded(-cause);
}

Bytes file_peek(const char *path, uint8_t *buffer, size_t room) {
    const int32_t descriptor = file_is_regular(path) ? host_open(path, 0, 0) : -1;
    if (descriptor < 0) {
        return (Bytes){buffer, 0};
    }
    const int64_t got = host_read(descriptor, buffer, room, AT_POSITION);
    host_close(descriptor);
    return (Bytes){buffer, got > 0 ? (size_t)got : 0};
}

bool file_write_descriptor(int32_t descriptor, Bytes contents) {
    for (size_t done = 0; done < contents.size;) {
        const int64_t written =
            host_write(descriptor, contents.data + done, contents.size - done, AT_POSITION);
        if (!host_succeeded(written)) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

bool file_is_regular(const char *path) {
    FileStatus status;
    return host_status(path, true, &status) == 0 && status.type == FILE_REGULAR;
}

bool file_is_same(const char *a, const char *b) {
    FileStatus first;
    FileStatus second;
    return host_status(a, true, &first) == 0 && host_status(b, true, &second) == 0 &&
           status_is_same_file(&first, &second);
}

bool file_is_separator(char character) {
    return character == '/' || (character == '\\' && (host_path_style() & PATHS_HAVE_DRIVES));
}

static size_t drive_length(const char *path) {
    const bool looks_so = isalpha((unsigned char)path[0]) && path[1] == ':';
    return looks_so && (host_path_style() & PATHS_HAVE_DRIVES) ? 2 : 0;
}

bool file_is_absolute(const char *path) {
    return file_is_separator(path[0]) || drive_length(path);
}

const char *file_base_name(const char *path) {
    const char *start = path + drive_length(path);
    const char *name = path + strlen(path);
    while (name > start && !file_is_separator(name[-1])) {
        name--;
    }
    return name;
}

size_t file_length_without_slashes(const char *path) {
    size_t length = strlen(path);
    while (length > drive_length(path) + 1 && file_is_separator(path[length - 1])) {
        length--;
    }
    return length;
}

const char *file_beside(Arena *arena, const char *neighbour, const char *name) {
    const int folder_length =
        file_is_absolute(name) ? 0 : (int)(file_base_name(neighbour) - neighbour);
    return arena_printf(arena, "%.*s%s", folder_length, neighbour, name);
}

bool file_has_assembly_name(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && (strcasecmp(suffix, ".s") == 0 || strcasecmp(suffix, ".asm") == 0 ||
                      strcasecmp(suffix, ".mips") == 0);
}
