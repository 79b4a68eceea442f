// What stands in for the translator on a host that is not x86-64, or has no Zydis.
#include "sim/jit/jit.h"
#include "sim/os/process/stop.h"

Jit *jit_new(Machine *machine, bool everything) {
    if (everything) {
        process_stop(machine, STOP_ERROR,
                     "--engine=jit is not in this build: it needs x86-64 and Zydis 4");
    }
    return NULL;
}

Engine jit_engine(Jit *jit) {
    (void)jit;
    return interpreter_engine();
}

void jit_free(Jit *jit) {
    (void)jit;
}
