#include "sim/driver/session.h"

#include "sim/backtrace.h"
#include "sim/driver/display.h"
#include "sim/driver/tools.h"
#include "sim/jit/jit.h"

#include <sys/time.h>

// A signal handler can be given its machine in no other way.
static Machine *signalled_machine; // NOLINT(*-avoid-non-const-global-variables)

static void on_signal(int number) {
    signalled_machine->signal = number;
}

// Without SA_RESTART, so that a signal also ends a wait for input. Under nohup, SIGHUP stays
// ignored.
static void catch_signals(Machine *machine) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    signalled_machine = machine;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction old;
        sigaction(numbers[i], &action, &old);
        if (old.sa_handler == SIG_IGN && numbers[i] == SIGHUP) {
            sigaction(numbers[i], &old, NULL);
        }
    }
}

// The alarm repeats, in case the first comes just before a wait begins. 0 turns it off.
static void set_alarm(uint64_t microseconds) {
    enum { PER_SECOND = 1000 * 1000, REPEAT = 50 * 1000 };
    const struct itimerval timer = {.it_interval = {.tv_usec = REPEAT},
                                    .it_value = {(time_t)(microseconds / PER_SECOND),
                                                 (suseconds_t)(microseconds % PER_SECOND)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

bool session_start(Session *session) {
    if (session->run_arena) {
        process_end(&session->process, &session->machine);
        arena_free(session->run_arena);
    } else {
        session->run_arena = arena_child(session->diag->arena);
        console_init(&session->console, session->diag->arena);
    }
    session->observers = (Observers){0};
    session->started =
        process_start(&session->process, &session->machine, &session->image,
                      &session->options.process, &session->console, session->run_arena) &&
        tools_attach(session);
    if (session->started) {
        catch_signals(&session->machine);
    }
    if (session->started && session->options.timeout) {
        set_alarm(session->options.timeout_microseconds);
    }
    return session->started;
}

void session_run(Session *session) {
    Machine *machine = &session->machine;
    const EngineChoice choice = session->options.engine;
    if (session->observers.list.count) {
        machine_run(machine, observed_engine(&session->observers), NO_LIMIT);
    } else if (choice == ENGINE_INTERP) {
        machine_run(machine, interpreter_engine(), NO_LIMIT);
    } else {
        Jit *jit = jit_new(machine, choice == ENGINE_JIT);
        machine_run(machine, jit_engine(jit), NO_LIMIT);
        jit_free(jit);
    }
    process_settle(machine);
}

int session_finish(Session *session) {
    Machine *machine = &session->machine;
    console_close(&session->console, machine);
    if (session->options.timeout) {
        set_alarm(0);
    }
    const uint32_t earlier_errors = session->diag->state.errors;
    display_finish(session);
    observers_finish(&session->observers, machine);
    if (session->diag->state.errors > earlier_errors && machine->stop.kind == STOP_EXIT) {
        machine->stop = (Stop){.kind = STOP_ERROR, .status = STATUS_ERROR}; // an output was lost
    } else {
        backtrace_report_stop(machine);
    }
    return machine->stop.status;
}
