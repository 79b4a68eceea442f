// The host's clocks, and its source of random bytes.
#pragma once

#include "common/host/compiler.h"

enum {
    NANOSECONDS_PER_MICROSECOND = 1000,
    NANOSECONDS_PER_MILLISECOND = 1000 * 1000,
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000
};

typedef enum {
    TIME_OF_DAY, // since 1970
    TIME_STEADY, // never goes back
    TIME_OF_PROCESSOR,
} TimeKind;

uint64_t host_nanoseconds(TimeKind kind);

static inline uint64_t host_milliseconds(TimeKind kind) {
    return host_nanoseconds(kind) / NANOSECONDS_PER_MILLISECOND;
}

// A signal ends it early.
void host_sleep(uint64_t nanoseconds);

enum { MOST_RANDOM_BYTES = 256 };
bool host_random_bytes(void *bytes, size_t size);
