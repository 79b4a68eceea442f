// MARS's random numbers, which are those of java.util.Random: a 48-bit linear congruential
// generator whose algorithms that class's documentation fixes.
#include "common/host/clock.h"
#include "sim/os/classroom/classroom.h"
#include "sim/os/process/process.h"

#define MULTIPLIER UINT64_C(0x5deece66d)
enum { INCREMENT = 11, STATE_BITS = 48, MAX_GENERATORS = 1 << 16 };

typedef struct {
    uint32_t number;
    uint64_t state;
} Generator;

// The one that $a0 names. Programs that leave $a0 unset name a new one each time, so past a limit
// the unseeded ones are all the same.
static Generator *generator(Machine *machine) {
    Process *process = process_of(machine);
    uint32_t number = machine->cpu.regs[REG_A0];
    Generator *found = map_get(&process->generators, &number, sizeof number);
    if (!found && process->generators.count >= MAX_GENERATORS) {
        number = UINT32_MAX;
        found = map_get(&process->generators, &number, sizeof number);
    }
    if (!found) {
        found = arena_new(process->arena, Generator);
        *found = (Generator){number, host_nanoseconds(TIME_OF_DAY) * MULTIPLIER};
        map_enter(process->arena, &process->generators, &found->number, sizeof number)->value =
            found;
    }
    return found;
}

static uint32_t next_bits(Generator *from, uint32_t count) {
    from->state = (from->state * MULTIPLIER + INCREMENT) & ((UINT64_C(1) << STATE_BITS) - 1);
    return (uint32_t)(from->state >> (STATE_BITS - count));
}

CLASSROOM_CALL(set_seed) {
    generator(machine)->state = (uint64_t)(int64_t)(int32_t)regs[REG_A1] ^ MULTIPLIER;
    return FLOW_NEXT;
}

CLASSROOM_CALL(random_int) {
    regs[REG_A0] = next_bits(generator(machine), 32);
    return FLOW_NEXT;
}

CLASSROOM_CALL(random_range) {
    const uint32_t bound = regs[REG_A1];
    if ((int32_t)bound <= 0) {
        return process_stop(machine, STOP_FAULT,
                            "random_range needs a positive upper bound, but $a1 = %d",
                            (int32_t)bound);
    }
    Generator *from = generator(machine);
    uint32_t bits = next_bits(from, 31);
    // Draws from the last, incomplete run of `bound` values would favour small results.
    while (bits - bits % bound + (bound - 1) > INT32_MAX) {
        bits = next_bits(from, 31);
    }
    regs[REG_A0] = is_power_of_two(bound) ? (uint32_t)((uint64_t)bound * bits >> 31) : bits % bound;
    return FLOW_NEXT;
}

// These two calculations are exact, so they leave the program's floating-point flags alone.
CLASSROOM_CALL(random_float) {
    regs[REG_F0] = float_bits((float)next_bits(generator(machine), 24) * 0x1p-24F);
    return FLOW_NEXT;
}

CLASSROOM_CALL(random_double) {
    Generator *from = generator(machine);
    const int64_t high = next_bits(from, 26);
    const int64_t bits = high << 27 | next_bits(from, 27);
    cpu_set_pair(&machine->cpu, REG_F0, double_bits((double)bits * 0x1p-53));
    return FLOW_NEXT;
}
