// The cycle diagram of a stretch of the run: a row for each instruction, a column for each cycle.
#pragma once

#include "sim/observe/labs/pipeline.h"

typedef struct {
    uint64_t number; // instructions count from 1
    uint32_t pc, word;
    Passage passage;
} DiagramRow;

// The stretch opens at the first instruction that has the number or the address.
typedef struct {
    uint64_t first_number, first_pc; // NO_LIMIT for the one that is not used
    uint64_t length;
    VEC(DiagramRow) rows;
} Diagram;

static inline void diagram_step(Diagram *diagram, Arena *arena, uint64_t number, const Step *step,
                                const Passage *passage) {
    if (diagram->rows.count < diagram->length &&
        (diagram->rows.count || number == diagram->first_number || step->pc == diagram->first_pc)) {
        vec_add(arena, &diagram->rows, (DiagramRow){number, step->pc, step->word, *passage});
    }
}

void diagram_print(const Diagram *diagram, const Tally *tally, Buffer *text);
