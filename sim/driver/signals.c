// A running machine looks for a signal now and then. The assembler and the linker do not, and a
// handler may not allocate, so the last words for each signal are written out before they start.
#include "sim/driver/signals.h"

#include "common/file.h"
#include "sim/driver/report.h"

#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM};

typedef struct {
    int status;
    Buffer message, report;
} LastWords;

// A signal handler can be given these in no other way.
static struct {
    Session *session;
    LastWords last_words[COUNT_OF(caught)];
} guarded; // NOLINT(*-avoid-non-const-global-variables)

static void end_build(int number) {
    const LastWords *words = guarded.last_words;
    for (size_t i = 0; caught[i] != number; i++) {
        words++;
    }
    const char *path = guarded.session->options.report;
    file_write_descriptor(STDERR_FILENO, buffer_bytes(&words->message));
    if (path) {
        const int report =
            same_text(path, "-") ? STDOUT_FILENO : open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
        file_write_descriptor(report, buffer_bytes(&words->report));
    }
    _exit(words->status);
}

static void stop_machine(int number) {
    guarded.session->machine.signal = number;
}

// Without SA_RESTART, so that a signal also ends a wait for input. Under nohup, SIGHUP stays
// ignored.
static void catch_signals(void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction old;
        sigaction(caught[i], &action, &old);
        if (old.sa_handler == SIG_IGN && caught[i] == SIGHUP) {
            sigaction(caught[i], &old, NULL);
        }
    }
}

// The alarm repeats, in case the first comes just before a wait begins.
static void set_alarm(const Options *options, uint64_t microseconds) {
    enum { PER_SECOND = 1000 * 1000, REPEAT = 50 * 1000 };
    const struct itimerval timer = {.it_interval = {.tv_usec = REPEAT},
                                    .it_value = {(time_t)(microseconds / PER_SECOND),
                                                 (suseconds_t)(microseconds % PER_SECOND)}};
    if (options->timeout) {
        setitimer(ITIMER_REAL, &timer, NULL);
    }
}

static LastWords last_words_for(Session *session, int number) {
    Arena *arena = session->diag->arena;
    const Stop stop = stop_for_signal(number);
    const char *message = arena_printf(arena, "%s before the program started", stop.message);
    LastWords words = {.status = stop.status};
    buffer_printf(arena, &words.message, "%s: error: %s\n", session->diag->tool, message);
    if (session->options.report) {
        words.report = report_of_unfinished_build(session, stop.status, message);
    }
    return words;
}

void signals_guard_build(Session *session) {
    const Options *options = &session->options;
    if (!options->timeout && !options->report) {
        return; // being killed says as much
    }
    guarded.session = session;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        guarded.last_words[i] = last_words_for(session, caught[i]);
    }
    catch_signals(end_build);
    // A very short limit is meant for the run, and must not stop an ordinary build.
    enum { SHORTEST_FOR_BUILD = 500 * 1000 };
    set_alarm(options, max_u64(options->timeout_microseconds, SHORTEST_FOR_BUILD));
}

void signals_guard_run(Session *session) {
    guarded.session = session;
    catch_signals(stop_machine);
    set_alarm(&session->options, session->options.timeout_microseconds);
}
