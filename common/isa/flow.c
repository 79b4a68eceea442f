#include "common/isa/flow.h"

#include "common/base/vec.h"

Flowchart flow_chart(Arena *arena, Bytes code, bool big_endian) {
    const uint32_t count = (uint32_t)(code.size / 4);
    const Flowchart chart = {arena, arena_array(arena, FlowWord, count), count};
    for (uint32_t i = 0; i < count; i++) {
        FlowWord *word = &chart.words[i];
        if (!insn_decode(read_u32(code.data + 4 * i, big_endian), &word->insn)) {
            word->insn = (Insn){.id = I_SLL};
        }
        word->uses = insn_uses(&word->insn);
        word->target = FLOW_ELSEWHERE;
        for (uint32_t operand = 0; operand < MAX_FIELDS; operand++) {
            if (insn_field(word->insn.id, operand)->kind == KIND_BRANCH) {
                word->target = i + 1 + word->insn.operands[operand];
            }
        }
    }
    return chart;
}

void flow_set_target(Flowchart *chart, uint32_t offset, uint32_t target_offset) {
    if (offset / 4 < chart->count) {
        chart->words[offset / 4].target =
            target_offset == FLOW_ELSEWHERE ? FLOW_ELSEWHERE : target_offset / 4;
    }
}

static bool runs_on(const Insn *insn) {
    const bool always_taken = insn_class(insn->id) == CLASS_JUMP || insn->id == I_ERET ||
                              (insn->id == I_BEQ && insn->operands[0] == insn->operands[1]);
    return !always_taken || (isa_insns[insn->id].flags & LINKS);
}

// Adds the words that get the mark to `marked`, unless that is null.
static void pass_on(Flowchart *chart, uint32_t index, uint32_t mark, Words *marked) {
    const FlowWord *word = &chart->words[index];
    const uint32_t successors[] = {runs_on(&word->insn) ? index + 1 : FLOW_ELSEWHERE,
                                   isa_insns[word->insn.id].flags & LINKS ? FLOW_ELSEWHERE
                                                                          : word->target};
    for (size_t i = 0; i < COUNT_OF(successors); i++) {
        if (successors[i] < chart->count && !chart->words[successors[i]].mark) {
            chart->words[successors[i]].mark = mark;
            if (marked) {
                vec_add(chart->arena, marked, successors[i]);
            }
        }
    }
}

void flow_mark_successors(Flowchart *chart, uint32_t index, uint32_t mark) {
    pass_on(chart, index, mark, NULL);
}

void flow_spread(Flowchart *chart) {
    Words pending = {0};
    for (uint32_t i = 0; i < chart->count; i++) {
        if (chart->words[i].mark) {
            vec_add(chart->arena, &pending, i);
        }
    }
    while (pending.count) {
        const uint32_t index = pending.items[--pending.count];
        if (!chart->words[index].blocks) {
            pass_on(chart, index, chart->words[index].mark, &pending);
        }
    }
}

uint32_t flow_call_number(Bytes before, bool big_endian) {
    enum { MOST_BYTES_BACK = 64 };
    static const InsnId loaders[] = {I_ADDIU, I_ADDI, I_ORI};
    for (size_t end = before.size; end >= 4 && before.size - end < MOST_BYTES_BACK; end -= 4) {
        const uint32_t word = read_u32(before.data + end - 4, big_endian);
        for (size_t i = 0; i < COUNT_OF(loaders); i++) {
            if ((word & ~low_mask(16)) == insn_encode(&(Insn){loaders[i], {REG_V0, REG_ZERO}})) {
                return word & low_mask(16);
            }
        }
    }
    return 0;
}
