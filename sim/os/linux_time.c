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

static uint64_t time_until(uint64_t nanoseconds) {
    return nanoseconds - min_u64(nanoseconds, clock_nanoseconds(CLOCK_MONOTONIC));
}

// Returns what was left of the last one.
static uint64_t set_alarm(Signals *signals, uint64_t delay, uint64_t interval) {
    const uint64_t left = time_until(signals->alarm_at);
    signals->alarm_at = delay ? clock_nanoseconds(CLOCK_MONOTONIC) + delay : 0;
    signals->alarm_interval = interval;
    return left;
}

LINUX_CALL(alarm) {
    const uint64_t left =
        set_alarm(&machine->process->signals, (uint64_t)arg[0] * NANOSECONDS_PER_SECOND, 0);
    return (int64_t)((left + NANOSECONDS_PER_SECOND - 1) / NANOSECONDS_PER_SECOND);
}

static uint64_t from_timeval(const uint32_t words[2]) {
    return (uint64_t)words[0] * NANOSECONDS_PER_SECOND +
           (uint64_t)words[1] * NANOSECONDS_PER_MICROSECOND;
}

// A timer is two timevals: its interval, and the time to its first signal.
LINUX_CALL(setitimer) {
    enum { REAL_TIME = 0, TIMEVAL_BYTES = 8 };
    Signals *signals = &machine->process->signals;
    uint32_t words[4];
    if (arg[0] != REAL_TIME || linux_get_words(machine, arg[1], words, COUNT_OF(words))) {
        return arg[0] != REAL_TIME ? -EINVAL : -EFAULT;
    }
    const int64_t failure =
        put_time(machine, arg[2], signals->alarm_interval, NANOSECONDS_PER_MICROSECOND);
    const uint64_t left = set_alarm(signals, from_timeval(words + 2), from_timeval(words));
    return failure || !arg[2]
               ? failure
               : put_time(machine, arg[2] + TIMEVAL_BYTES, left, NANOSECONDS_PER_MICROSECOND);
}

// The arguments are clock_nanosleep's: a clock, flags, a time, and where to put what is left.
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
    const uint64_t end = clock_nanoseconds(CLOCK_MONOTONIC) + wanted - min_u64(start, wanted);
    const int32_t result = linux_wait_until(machine, end);
    if (result && !start && is_wide) {
        put_time64(machine, arg[3], time_until(end));
    } else if (result && !start) {
        put_time(machine, arg[3], time_until(end), 1);
    }
    return result;
}

LINUX_CALL(nanosleep) {
    return sleep_for(machine, (const uint32_t[]){CLOCK_MONOTONIC, 0, arg[0], arg[1]}, false);
}

LINUX_CALL(clock_nanosleep) {
    return sleep_for(machine, arg, false);
}

LINUX_CALL(clock_nanosleep64) {
    return sleep_for(machine, arg, true);
}
