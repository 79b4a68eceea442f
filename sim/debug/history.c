#include "sim/debug/history.h"

_Static_assert(sizeof(Change) == 16, "the history takes 32 MiB");

void history_create(RunHistory *history, Arena *arena) {
    *history = (RunHistory){.ring = arena_array(arena, Change, HISTORY_SIZE),
                            .sp_at_call = arena_array(arena, uint32_t, MAX_FRAMES),
                            .input = {arena_alloc(arena, INPUT_LOG_SIZE)}};
}

static uint32_t *sp_slot(const RunHistory *history, const Machine *machine, uint32_t level) {
    const CallStack *calls = &machine->calls;
    return &history->sp_at_call[(call_stack_count(calls) + calls->forgotten - level) % MAX_FRAMES];
}

uint32_t history_sp_at_call(const RunHistory *history, const Machine *machine, uint32_t level) {
    return *sp_slot(history, machine, level);
}

void history_add_memory(RunHistory *history, Memory *memory, uint32_t address, uint32_t size) {
    for (uint32_t done = 0, part = 0; done < size; done += part) {
        Change *change = history_add(history);
        const uint32_t at = address + done;
        const uint8_t *page = memory_page(memory, at)->writable;
        part = (uint32_t)min_u64(size - done, sizeof change->bytes);
        *change = (Change){.kind = CHANGE_MEMORY, .reg = (uint8_t)part, .place = at};
        if (LIKELY(page && page_offset(at) <= PAGE_BYTES - sizeof change->bytes)) {
            memcpy(change->bytes, page + page_offset(at), sizeof change->bytes);
        } else {
            memory_peek(memory, at, change->bytes, part);
        }
    }
}

void history_add_differences(RunHistory *history, const Cpu *cpu, size_t offset, const void *old,
                             size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        const uint8_t *was = (const uint8_t *)old + i;
        if (memcmp(was, (const uint8_t *)cpu + offset + i, 4) != 0) {
            Change *change = history_add(history);
            *change = (Change){.kind = CHANGE_WORD, .place = (uint32_t)(offset + i)};
            memcpy(change->bytes, was, 4);
        }
    }
}

// The frame may be one that has just been popped.
static Change push_of(const RunHistory *history, const Machine *machine, const Frame *frame) {
    return (Change){.kind = CHANGE_PUSH,
                    .place = frame->return_address,
                    .value = frame->callee,
                    .target = *sp_slot(history, machine, (uint32_t)(frame - machine->calls.top))};
}

void history_add_frames(RunHistory *history, const Machine *machine, const Frame *old_top) {
    if (machine->cpu.jump.kind == JUMP_CALL) {
        *history_add(history) = (Change){.kind = CHANGE_POP};
        *sp_slot(history, machine, 0) = machine->cpu.regs[REG_SP];
        return;
    }
    for (const Frame *frame = old_top; frame < machine->calls.top; frame++) {
        *history_add(history) = push_of(history, machine, frame);
    }
}

void history_drop_future(RunHistory *history) {
    history->oldest = history_oldest(history);
    history->newest = history->now;
}

static void swap(void *a, void *b, size_t size) {
    uint8_t spare[8];
    memcpy(spare, a, size);
    memcpy(a, b, size);
    memcpy(b, spare, size);
}

static void exchange_step(Change *change, Cpu *cpu) {
    const Change old = *change;
    change->in_slot = cpu->in_slot;
    change->jump_kind = (uint8_t)cpu->jump.kind;
    cpu->in_slot = old.in_slot;
    cpu->jump.kind = old.jump_kind;
    swap(&change->place, &cpu->pc, 4);
    swap(&change->target, &cpu->jump.target, 4);
    swap(&change->value, &cpu->regs[change->reg], 4);
}

static void exchange_memory(Change *change, Memory *memory) {
    uint8_t bytes[sizeof change->bytes];
    if (memory_peek(memory, change->place, bytes, change->reg)) {
        memory_poke(memory, change->place, change->bytes, change->reg);
        memcpy(change->bytes, bytes, change->reg);
    }
}

static void exchange(RunHistory *history, Change *change, Machine *machine) {
    CallStack *calls = &machine->calls;
    switch (change->kind) {
    case CHANGE_WORD: swap(change->bytes, (uint8_t *)&machine->cpu + change->place, 4); break;
    case CHANGE_MEMORY: exchange_memory(change, &machine->memory); break;
    case CHANGE_INPUT: swap(&change->position, &history->input.next, 8); break;
    case CHANGE_PUSH:
        call_stack_push(calls, change->place, change->value);
        *sp_slot(history, machine, 0) = change->target;
        change->kind = CHANGE_POP;
        break;
    case CHANGE_POP:
        if (call_stack_count(calls)) {
            *change = push_of(history, machine, calls->top);
            calls->top++;
        }
        break;
    default: exchange_step(change, &machine->cpu); break;
    }
}

static bool begins_instruction(const Change *change) {
    return change->kind <= CHANGE_EXCEPTION;
}

static bool find_last_instruction(const RunHistory *history, uint64_t *position) {
    const uint64_t oldest = history_oldest(history);
    for (*position = history->now; *position > oldest;) {
        if (begins_instruction(history_at(history, --*position))) {
            return true;
        }
    }
    return false;
}

bool history_undo(RunHistory *history, Machine *machine) {
    uint64_t start = 0;
    if (!find_last_instruction(history, &start)) {
        return false;
    }
    while (history->now > start) {
        exchange(history, history_at(history, --history->now), machine);
    }
    if (history_at(history, start)->kind == CHANGE_STEP) {
        machine->steps--;
    }
    return true;
}

void history_redo(RunHistory *history, Machine *machine) {
    if (history_at(history, history->now)->kind == CHANGE_STEP) {
        machine->steps++;
    }
    do {
        exchange(history, history_at(history, history->now++), machine);
    } while (history_is_past(history) && !begins_instruction(history_at(history, history->now)));
}

bool history_last_pc(const RunHistory *history, uint32_t *pc) {
    uint64_t position = 0;
    const bool found = find_last_instruction(history, &position);
    *pc = found ? history_at(history, position)->place : 0;
    return found;
}

bool history_wrote(const RunHistory *history, uint64_t from, uint64_t to, Range range) {
    for (uint64_t at = max_u64(min_u64(from, to), history_oldest(history)); at < max_u64(from, to);
         at++) {
        const Change *change = history_at(history, at);
        if (change->kind == CHANGE_MEMORY &&
            ranges_overlap(range, (Range){change->place, change->reg})) {
            return true;
        }
    }
    return false;
}
