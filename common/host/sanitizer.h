// Telling AddressSanitizer about memory that we hand out ourselves. Without it, these do nothing.
#pragma once

#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT: clang has this macro, and older gcc does not
#endif

// It is told to look in a chunk for pointers, and which of the chunk's bytes are in use.
// Allocations are kept apart by a gap that it watches.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#define WATCH_CHUNK(memory, size)                                                                  \
    (__lsan_register_root_region(memory, size), ASAN_POISON_MEMORY_REGION(memory, size))
#define FORGET_CHUNK(memory, size)                                                                 \
    (__lsan_unregister_root_region(memory, size), ASAN_UNPOISON_MEMORY_REGION(memory, size))
#define MARK_IN_USE(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
enum { SANITIZER_GAP = 16 };
#else
#define WATCH_CHUNK(memory, size)
#define FORGET_CHUNK(memory, size)
#define MARK_IN_USE(memory, size)
enum { SANITIZER_GAP = 0 };
#endif
