// WebAssembly has one range of memory, which malloc shares out. Nothing in it can be protected.
#include "common/host/memory.h"

#include "common/host/files.h"
#include "common/host/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What lies above the end of the heap is still zero, and costs nothing until it is touched.
void *host_allocate(size_t size) {
    host_look_for_signals();
    const uintptr_t untouched = (uintptr_t)sbrk(0);
    void *memory = malloc(size);
    if (memory && (uintptr_t)memory < untouched) {
        const size_t used_before = untouched - (uintptr_t)memory;
        memset(memory, 0, used_before < size ? used_before : size);
    }
    return memory;
}

void *host_allocate_sparse(size_t size) {
    return host_allocate(size);
}

void *host_reallocate(void *memory, size_t old_size, size_t new_size) {
    (void)old_size;
    return realloc(memory, new_size);
}

void *host_map_file(int32_t descriptor, size_t size) {
    uint8_t *copy = malloc(size);
    for (size_t done = 0; copy && done < size;) {
        const int64_t got = host_read(descriptor, copy + done, size - done, done);
        if (got <= 0) {
            free(copy);
            errno = got ? (int)-got : EIO;
            return NULL;
        }
        done += (size_t)got;
    }
    return copy;
}

void host_free(void *memory, size_t size) {
    (void)size;
    free(memory);
}

void host_expect_heavy_use(void *memory, size_t size) {
    (void)memory, (void)size;
}

bool host_can_reserve(size_t page_size) {
    (void)page_size;
    return false;
}

void *host_reserve(void *address, size_t size) {
    (void)address, (void)size;
    return NULL;
}

bool host_protect(void *memory, size_t size, Protection protection) {
    (void)memory, (void)size, (void)protection;
    return false;
}

bool host_discard(void *memory, size_t size) {
    (void)memory, (void)size;
    return false;
}
