// Linux's clocks. A timespec is two words, or two 64-bit numbers for the calls that end in 64.
#include "sim/os/clock.h"
#include "sim/os/linux.h"

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

// Later numbers name other processes' clocks.
static bool is_clock(uint32_t number) {
    return number <= CLOCK_BOOTTIME;
}

// `unit` is that of the fraction, in nanoseconds.
static int64_t put_time(Machine *machine, uint32_t address, uint64_t nanoseconds, uint32_t unit) {
    const uint32_t words[] = {(uint32_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                              (uint32_t)(nanoseconds % NANOSECONDS_PER_SECOND / unit)};
    return address ? linux_put_words(machine, address, words, COUNT_OF(words)) : 0;
}

static int64_t put_time64(Machine *machine, uint32_t address, uint64_t nanoseconds) {
    uint32_t words[4];
    linux_split(machine, nanoseconds / NANOSECONDS_PER_SECOND, words);
    linux_split(machine, nanoseconds % NANOSECONDS_PER_SECOND, words + 2);
    return address ? linux_put_words(machine, address, words, COUNT_OF(words)) : 0;
}

LINUX_CALL(time) {
    const uint32_t now = (uint32_t)(clock_nanoseconds(CLOCK_REALTIME) / NANOSECONDS_PER_SECOND);
    return arg[0] && linux_put_words(machine, arg[0], &now, 1) ? -EFAULT : (int64_t)now;
}

LINUX_CALL(gettimeofday) {
    return put_time(machine, arg[0], clock_nanoseconds(CLOCK_REALTIME),
                    NANOSECONDS_PER_MICROSECOND);
}

LINUX_CALL(clock_gettime) {
    return is_clock(arg[0]) ? put_time(machine, arg[1], clock_nanoseconds((clockid_t)arg[0]), 1)
                            : -EINVAL;
}

LINUX_CALL(clock_gettime64) {
    return is_clock(arg[0]) ? put_time64(machine, arg[1], clock_nanoseconds((clockid_t)arg[0]))
                            : -EINVAL;
}

LINUX_CALL(clock_getres64) {
    return is_clock(arg[0]) ? put_time64(machine, arg[1], 1) : -EINVAL;
}

static uint32_t ticks(clockid_t clock) {
    return (uint32_t)(clock_nanoseconds(clock) / (NANOSECONDS_PER_SECOND / CLOCK_TICKS_PER_SECOND));
}

LINUX_CALL(times) {
    const uint32_t words[4] = {ticks(CLOCK_PROCESS_CPUTIME_ID)};
    return arg[0] && linux_put_words(machine, arg[0], words, COUNT_OF(words))
               ? -EFAULT
               : (int64_t)(ticks(CLOCK_MONOTONIC) & INT32_MAX);
}

LINUX_CALL(getrusage) {
    const uint32_t zeros[18] = {0};
    return linux_put_words(machine, arg[1], zeros, COUNT_OF(zeros))
               ? -EFAULT
               : put_time(machine, arg[1], clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID),
                          NANOSECONDS_PER_MICROSECOND);
}

// The arguments are clock_nanosleep's: a clock, flags and a time.
static int64_t sleep_for(Machine *machine, const uint32_t *arg, bool is_wide) {
    uint32_t words[4] = {0};
    if (linux_get_words(machine, arg[2], words, is_wide ? 4 : 2)) {
        return -EFAULT;
    }
    const uint64_t seconds = is_wide ? linux_join(machine, words) : words[0];
    const uint32_t fraction = is_wide ? (uint32_t)linux_join(machine, words + 2) : words[1];
    if (!is_clock(arg[0]) || seconds > (is_wide ? INT64_MAX : INT32_MAX) ||
        fraction >= NANOSECONDS_PER_SECOND) {
        return -EINVAL;
    }
    const uint64_t wanted = min_u64(seconds, UINT32_MAX) * NANOSECONDS_PER_SECOND + fraction;
    const uint64_t start = arg[1] & TIMER_ABSTIME ? clock_nanoseconds((clockid_t)arg[0]) : 0;
    process_sleep(machine, wanted - min_u64(start, wanted));
    return 0;
}

LINUX_CALL(nanosleep) {
    return sleep_for(machine, (const uint32_t[]){CLOCK_MONOTONIC, 0, arg[0]}, false);
}

LINUX_CALL(clock_nanosleep) {
    return sleep_for(machine, arg, false);
}

LINUX_CALL(clock_nanosleep64) {
    return sleep_for(machine, arg, true);
}
