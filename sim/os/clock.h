// The host's clocks.
#pragma once

#include <stdint.h>
#include <time.h>

enum { NANOSECONDS_PER_MILLISECOND = 1000 * 1000, NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000 };

static inline uint64_t clock_nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_milliseconds(clockid_t clock) {
    return clock_nanoseconds(clock) / NANOSECONDS_PER_MILLISECOND;
}
