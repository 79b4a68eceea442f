#include "common/host/signals.h"

#include "common/host/posix/waiting.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static const int caught[] = {SIGHUP, SIGINT, SIGQUIT, SIGALRM, SIGTERM};
_Static_assert(SIGHUP == SIGNAL_HANG_UP && SIGINT == SIGNAL_CTRL_C && SIGQUIT == SIGNAL_QUIT &&
                   SIGALRM == SIGNAL_ALARM && SIGTERM == SIGNAL_TERMINATE,
               "the numbers are passed on as they are");

// A signal handler can be given this in no other way.
static void (*current_handler)(HostSignal); // NOLINT(*-avoid-non-const-global-variables)

static volatile sig_atomic_t has_come; // NOLINT(*-avoid-non-const-global-variables)

static void pass_on(int number) {
    has_come = true;
    current_handler((HostSignal)number);
}

// Leaving out SA_RESTART is what ends a wait. Under nohup, SIGHUP stays ignored.
void host_catch_signals(void (*handler)(HostSignal signal)) {
    const struct sigaction action = {.sa_handler = pass_on, .sa_flags = SA_ONSTACK};
    current_handler = handler;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction old;
        sigaction(caught[i], &action, &old);
        if (old.sa_handler == SIG_IGN && caught[i] == SIGHUP) {
            sigaction(caught[i], &old, NULL);
        }
    }
}

void host_look_for_signals(void) {
    // They come unasked.
}

// The alarm repeats, in case the first comes just before a write begins to wait.
void host_set_alarm(uint64_t microseconds) {
    enum { PER_SECOND = 1000 * 1000, REPEAT = 50 * 1000 };
    const struct itimerval timer = {.it_interval = {.tv_usec = REPEAT},
                                    .it_value = {(time_t)(microseconds / PER_SECOND),
                                                 (suseconds_t)(microseconds % PER_SECOND)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void change_mask(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        sigaddset(&set, caught[i]);
    }
    sigprocmask(how, &set, NULL);
}

void host_hold_signals(void) {
    change_mask(SIG_BLOCK);
}

void host_release_signals(void) {
    change_mask(SIG_UNBLOCK);
}

int poll_until_signal(struct pollfd *requests, nfds_t count, const struct timespec *time) {
    sigset_t usual;
    sigprocmask(SIG_BLOCK, NULL, &usual);
    host_hold_signals();
    const int ready = has_come ? 0 : ppoll(requests, count, time, &usual);
    has_come = false;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ready;
}

const char *host_signal_name(HostSignal signal) {
    return strsignal((int)signal);
}

_Noreturn void host_exit_at_once(int32_t status) {
    _exit(status);
}
