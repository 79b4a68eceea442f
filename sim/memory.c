// Keeps three things in step: the permission bytes, the page table and the host's protections.
#include "sim/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define TABLE_BYTES (PAGE_COUNT * (sizeof(Page) + 1))
#define UNBACKED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static uint8_t *host_address(const Memory *memory, uint64_t address) {
    return (uint8_t *)(memory->base + (uintptr_t)address); // NOLINT(performance-no-int-to-ptr)
}

static uint8_t *reservation_start(const Memory *memory) {
    return memory->base ? host_address(memory, 0) - RESERVATION_GUARD
                        : host_address(memory, COMPACT_END);
}

static size_t reservation_size(bool at_zero) {
    return (size_t)(ADDRESS_SPACE + RESERVATION_GUARD) +
           (at_zero ? 0 - (size_t)COMPACT_END : RESERVATION_GUARD);
}

// Translated code is quickest when the host's addresses are the program's own.
static bool reserve_at_zero(const Memory *memory) {
    void *wanted = reservation_start(memory);
    void *got =
        mmap(wanted, reservation_size(true), PROT_NONE, UNBACKED | MAP_FIXED_NOREPLACE, -1, 0);
    if (got != wanted && got != MAP_FAILED) {
        munmap(got, reservation_size(true));
    }
    return got == wanted;
}

static bool reserve_anywhere(Memory *memory) {
    void *got = mmap(NULL, reservation_size(false), PROT_NONE, UNBACKED, -1, 0);
    memory->base = got == MAP_FAILED ? 0 : (uintptr_t)got + RESERVATION_GUARD;
    return got != MAP_FAILED;
}

void memory_init(Memory *memory, Arena *arena, bool big_endian, bool low) {
    *memory = (Memory){.arena = arena, .big_endian = big_endian, .most_decoded_bytes = UINT64_MAX};
    Page *pages = mmap(NULL, TABLE_BYTES, PROT_READ | PROT_WRITE, UNBACKED, -1, 0);
    if (pages == MAP_FAILED) {
        arena_exhausted(arena);
    }
    madvise(pages, TABLE_BYTES, MADV_NOHUGEPAGE); // it is used sparsely
    memory->pages = pages;
    memory->permissions = (uint8_t *)(pages + PAGE_COUNT);
    const bool host_suits = SIZE_MAX > ADDRESS_SPACE && sysconf(_SC_PAGESIZE) == PAGE_BYTES;
    memory->reserved =
        host_suits && ((!low && reserve_at_zero(memory)) || reserve_anywhere(memory));
}

void memory_expect_heavy_use(const Memory *memory) {
    madvise(reservation_start(memory), reservation_size(memory->base == 0), MADV_HUGEPAGE);
}

void memory_free(Memory *memory) {
    if (memory->reserved) {
        munmap(reservation_start(memory), reservation_size(memory->base == 0));
    }
    if (memory->pages) {
        munmap(memory->pages, TABLE_BYTES);
    }
    *memory = (Memory){0};
}

static bool is_in_reservation(const Memory *memory, uint32_t number) {
    return memory->reserved && !(memory->permissions[number] & PAGE_MOVED);
}

static uint8_t *page_bytes(Memory *memory, uint32_t number) {
    Page *page = &memory->pages[number];
    if (is_in_reservation(memory, number)) {
        return host_address(memory, (uint64_t)number << PAGE_BITS);
    }
    if (!page->own_bytes) {
        page->own_bytes = arena_alloc(memory->arena, PAGE_BYTES);
    }
    return page->own_bytes;
}

static bool protect(const Memory *memory, uint32_t first, uint32_t count, int protection) {
    return !memory->reserved || mprotect(host_address(memory, (uint64_t)first << PAGE_BITS),
                                         (size_t)count << PAGE_BITS, protection) == 0;
}

static void protect_page(const Memory *memory, uint32_t number, int protection) {
    if (!protect(memory, number, 1, protection)) {
        arena_exhausted(memory->arena);
    }
}

static void move_out(Memory *memory, uint32_t number) {
    Page *page = &memory->pages[number];
    page->readable = page->writable = NULL;
    if (is_in_reservation(memory, number)) {
        protect_page(memory, number, PROT_READ);
        page->own_bytes = arena_copy(memory->arena, page_bytes(memory, number), PAGE_BYTES);
        protect_page(memory, number, PROT_NONE);
        memory->permissions[number] |= PAGE_MOVED;
    }
}

static void drop_ops(Memory *memory, const Page *page, uint32_t offset, uint32_t size) {
    for (uint32_t i = offset / 4; page->ops && i < (offset + size + 3) / 4; i++) {
        if (page->ops[i].primitive != PRIM_UNDECODED) {
            page->ops[i] = (Op){0};
            memory->code_version++;
        }
    }
}

// Looks before it writes, so that the unused parts of the table stay untouched.
static void forget_page(Memory *memory, uint32_t number) {
    Page *page = &memory->pages[number];
    if (page->readable || page->writable) {
        page->readable = page->writable = NULL;
    }
    drop_ops(memory, page, 0, PAGE_BYTES);
}

static uint32_t pages_touched(uint32_t address, uint32_t size) {
    const uint64_t end = min_u64(align_up((uint64_t)address + size, PAGE_BYTES), ADDRESS_SPACE);
    return size ? (uint32_t)(end >> PAGE_BITS) - (address >> PAGE_BITS) : 0;
}

bool memory_map(Memory *memory, uint32_t address, uint32_t size, uint32_t permissions) {
    const uint32_t first = address >> PAGE_BITS;
    const uint32_t count = pages_touched(address, size);
    permissions |= permissions ? PAGE_READ : 0; // as on the hardware
    permissions |= memory->writable_code && (permissions & PAGE_WRITE) ? PAGE_EXECUTE : 0;
    const int protection =
        (permissions ? PROT_READ : PROT_NONE) | (permissions & PAGE_WRITE ? PROT_WRITE : 0);
    if ((memory->reserved && memory->base == 0 && address < COMPACT_END) ||
        (uint64_t)address + size > DEVICE_BASE || !protect(memory, first, count, protection)) {
        return false;
    }
    for (uint32_t number = first; number < first + count; number++) {
        const uint32_t old = memory->permissions[number];
        memory->permissions[number] = (uint8_t)(permissions | PAGE_MAPPED | (old & PAGE_MOVED));
        if (old & PAGE_MAPPED) {
            forget_page(memory, number);
        }
        if (old & PAGE_MOVED) {
            protect_page(memory, number, PROT_NONE);
        }
    }
    return true;
}

void memory_unmap(Memory *memory, uint32_t address, uint32_t size) {
    const uint32_t end = (address >> PAGE_BITS) + pages_touched(address, size);
    for (uint32_t first = address >> PAGE_BITS, number = first; number < end; first = ++number) {
        for (; number < end && (memory->permissions[number] & PAGE_MAPPED); number++) {
            forget_page(memory, number);
            memory->permissions[number] &= PAGE_MOVED;
            if (memory->pages[number].own_bytes) {
                memset(memory->pages[number].own_bytes, 0, PAGE_BYTES);
            }
        }
        if (memory->reserved && number > first &&
            mmap(host_address(memory, (uint64_t)first << PAGE_BITS),
                 (size_t)(number - first) << PAGE_BITS, PROT_NONE, UNBACKED | MAP_FIXED, -1,
                 0) == MAP_FAILED) {
            arena_exhausted(memory->arena);
        }
    }
}

void memory_map_devices(Memory *memory) {
    const uint32_t first = DEVICE_BASE >> PAGE_BITS;
    memory->has_devices = true;
    memset(memory->permissions + first, PAGE_READ | PAGE_WRITE | PAGE_MAPPED | PAGE_MOVED,
           PAGE_COUNT - first);
}

void memory_mark_code(Memory *memory, uint32_t address, uint32_t size) {
    vec_add(memory->arena, &memory->code, (Range){address, size});
    const uint32_t first = address >> PAGE_BITS;
    for (uint32_t number = first; number < first + pages_touched(address, size); number++) {
        memory->permissions[number] |= PAGE_EXECUTE | PAGE_PARTLY_CODE;
        if (memory->permissions[number] & PAGE_WRITE) {
            move_out(memory, number);
        }
    }
}

static bool is_code(const Memory *memory, uint32_t address) {
    vec_each (range, &memory->code) {
        if (address - range->start < range->size) {
            return true;
        }
    }
    return false;
}

uint32_t memory_extent(const Memory *memory, uint32_t address, uint32_t size, uint32_t access) {
    const uint64_t end = min_u64((uint64_t)address + size, ADDRESS_SPACE);
    uint64_t at = address;
    while (at < end) {
        const uint32_t permissions = memory->permissions[at >> PAGE_BITS];
        const bool by_byte =
            (permissions & PAGE_PARTLY_CODE) && (access & (PAGE_WRITE | PAGE_EXECUTE));
        if (!(permissions & access) ||
            (by_byte && is_code(memory, (uint32_t)at) != (access == PAGE_EXECUTE))) {
            break;
        }
        at = by_byte ? at + 1 : align_up(at + 1, PAGE_BYTES);
    }
    return (uint32_t)(min_u64(at, end) - address);
}

static uint32_t part_in_page(uint32_t address, uint32_t size) {
    return (uint32_t)min_u64(size, PAGE_BYTES - page_offset(address));
}

// The bytes at a mapped address, whatever the program may do with them.
static const uint8_t *bytes_to_read(Memory *memory, uint32_t address) {
    const uint32_t number = address >> PAGE_BITS;
    if (!(memory->permissions[number] & PAGE_READ)) {
        move_out(memory, number);
    }
    return page_bytes(memory, number) + page_offset(address);
}

static void copy_out(Memory *memory, uint32_t address, uint8_t *bytes, uint32_t size) {
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        part = part_in_page(address + done, size - done);
        memcpy(bytes + done, bytes_to_read(memory, address + done), part);
    }
}

static void copy_in(Memory *memory, uint32_t address, const uint8_t *bytes, uint32_t size) {
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        const uint32_t number = (address + done) >> PAGE_BITS;
        const uint32_t offset = page_offset(address + done);
        part = part_in_page(address + done, size - done);
        if (!(memory->permissions[number] & PAGE_WRITE)) {
            move_out(memory, number);
        }
        memcpy(page_bytes(memory, number) + offset, bytes + done, part);
        if (memory->permissions[number] & PAGE_EXECUTE) {
            drop_ops(memory, &memory->pages[number], offset, part);
        }
    }
}

static bool announce(const Memory *memory, uint32_t address, uint32_t size, uint32_t access) {
    const bool allowed = memory_allows(memory, address, size, access);
    if (allowed && size && memory->hook) {
        memory->hook(memory->hook_context, address, size, access == PAGE_WRITE);
    }
    return allowed;
}

bool memory_read(Memory *memory, uint32_t address, void *bytes, uint32_t size) {
    return announce(memory, address, size, PAGE_READ) && memory_peek(memory, address, bytes, size);
}

bool memory_write(Memory *memory, uint32_t address, const void *bytes, uint32_t size) {
    return announce(memory, address, size, PAGE_WRITE) && memory_poke(memory, address, bytes, size);
}

bool memory_string_length(Memory *memory, uint32_t address, uint32_t most, uint32_t *length) {
    for (*length = 0; *length < most;) {
        const uint32_t at = address + *length;
        if (!(memory->permissions[at >> PAGE_BITS] & PAGE_READ)) {
            return false;
        }
        const uint32_t part = part_in_page(at, most - *length);
        const uint32_t found = (uint32_t)strnlen((const char *)bytes_to_read(memory, at), part);
        *length += found;
        if (found < part) {
            break;
        }
    }
    return true;
}

bool memory_peek(Memory *memory, uint32_t address, void *bytes, uint32_t size) {
    const bool mapped = memory_allows(memory, address, size, PAGE_MAPPED);
    if (mapped) {
        copy_out(memory, address, bytes, size);
    }
    return mapped;
}

bool memory_poke(Memory *memory, uint32_t address, const void *bytes, uint32_t size) {
    const bool mapped = memory_allows(memory, address, size, PAGE_MAPPED);
    if (mapped) {
        copy_in(memory, address, bytes, size);
    }
    return mapped;
}

bool memory_peek_word(Memory *memory, uint32_t address, uint32_t *word) {
    uint8_t bytes[4] = {0};
    const bool mapped = memory_peek(memory, address, bytes, sizeof bytes);
    *word = read_u32(bytes, memory->big_endian);
    return mapped;
}

void memory_remember(Memory *memory, uint32_t address, uint32_t access) {
    const uint32_t number = address >> PAGE_BITS;
    Page *page = &memory->pages[number];
    if (memory_is_device(memory, number << PAGE_BITS)) {
        return;
    }
    if (access == PAGE_READ) {
        page->readable = page_bytes(memory, number);
    } else if (!page->ops && !(memory->permissions[number] & PAGE_PARTLY_CODE)) {
        page->writable = page_bytes(memory, number);
    }
}

Op *memory_op_slot(Memory *memory, uint32_t address) {
    const uint32_t number = address >> PAGE_BITS;
    Page *page = &memory->pages[number];
    if (memory->permissions[number] & PAGE_WRITE) {
        move_out(memory, number);
    }
    if (!page->ops) {
        memory->decoded_bytes += OPS_PER_PAGE * sizeof(Op) + PAGE_BYTES;
        if (memory_has_too_much_code(memory)) {
            arena_exhausted(memory->arena);
        }
        page->ops = arena_array(memory->arena, Op, OPS_PER_PAGE + 1);
    }
    return &page->ops[page_offset(address) / 4];
}
