#include "common/host/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define UNBACKED (ANONYMOUS | MAP_NORESERVE)

static void *or_null(void *mapping) {
    return mapping == MAP_FAILED ? NULL : mapping;
}

void *host_allocate(size_t size) {
    return or_null(mmap(NULL, size, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0));
}

void *host_allocate_sparse(size_t size) {
    void *memory = or_null(mmap(NULL, size, PROT_READ | PROT_WRITE, UNBACKED, -1, 0));
    if (memory) {
        madvise(memory, size, MADV_NOHUGEPAGE);
    }
    return memory;
}

void *host_reallocate(void *memory, size_t old_size, size_t new_size) {
    return or_null(mremap(memory, old_size, new_size, MREMAP_MAYMOVE));
}

void *host_map_file(int32_t descriptor, size_t size) {
    return or_null(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0));
}

void host_free(void *memory, size_t size) {
    munmap(memory, size);
}

void host_expect_heavy_use(void *memory, size_t size) {
    madvise(memory, size, MADV_HUGEPAGE);
}

bool host_can_reserve(size_t page_size) {
    return SIZE_MAX > UINT32_MAX && (size_t)sysconf(_SC_PAGESIZE) == page_size;
}

void *host_reserve(void *address, size_t size) {
    void *got = or_null(
        mmap(address, size, PROT_NONE, UNBACKED | (address ? MAP_FIXED_NOREPLACE : 0), -1, 0));
    if (got && address && got != address) {
        munmap(got, size); // an old kernel takes the address for a hint
        return NULL;
    }
    return got;
}

bool host_protect(void *memory, size_t size, Protection protection) {
    static const int allowed[] = {[PROTECT_ALL] = PROT_NONE,
                                  [PROTECT_WRITING] = PROT_READ,
                                  [PROTECT_NOTHING] = PROT_READ | PROT_WRITE};
    return mprotect(memory, size, allowed[protection]) == 0;
}

bool host_discard(void *memory, size_t size) {
    return mmap(memory, size, PROT_NONE, UNBACKED | MAP_FIXED, -1, 0) != MAP_FAILED;
}
