#include "common/host/clock.h"

#include "common/host/posix/waiting.h"

#include <unistd.h>

uint64_t host_nanoseconds(TimeKind kind) {
    static const clockid_t clocks[] = {[TIME_OF_DAY] = CLOCK_REALTIME,
                                       [TIME_STEADY] = CLOCK_MONOTONIC,
                                       [TIME_OF_PROCESSOR] = CLOCK_PROCESS_CPUTIME_ID};
    struct timespec now = {0};
    clock_gettime(clocks[kind], &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void host_sleep(uint64_t nanoseconds) {
    const struct timespec time = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                  (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
    poll_until_signal(NULL, 0, &time);
}

bool host_random_bytes(void *bytes, size_t size) {
    return getentropy(bytes, size) == 0;
}
