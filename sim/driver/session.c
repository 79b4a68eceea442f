#include "sim/driver/session.h"

#include "sim/backtrace.h"
#include "sim/driver/display.h"
#include "sim/driver/signals.h"
#include "sim/driver/tools.h"
#include "sim/jit/jit.h"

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
                      &session->options.process, &session->console, session->run_arena);
    if (session->started) {
        signals_guard_run(session);
        session->started = tools_attach(session);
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
    if (machine->stop.kind != STOP_EXIT || session->observers.list.count) {
        console_end_line_on_terminal(&session->console);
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
