#include "sim/observe/labs/diagram.h"

#include "common/isa/disasm.h"

#include <inttypes.h>

// A long diagram is cut into blocks that each start again at the left.
enum { BLOCK_ROWS = 12, CELL_WIDTH = 4, INSTRUCTION_WIDTH = 28, CYCLES_AFTER_ID = 3 };

typedef struct {
    Arena *arena;
    DebugInfo *debug;
    Buffer *text;
    int32_t number_width, place_width;
    uint64_t first_cycle; // of the block
} Sheet;

static void print_margin(const Sheet *sheet, const char *number, const char *place,
                         const char *instruction, uint64_t first_cycle) {
    buffer_printf(sheet->arena, sheet->text, "%*s  %-*s  %-*s%*s", sheet->number_width, number,
                  sheet->place_width, place, INSTRUCTION_WIDTH, instruction,
                  (int)(first_cycle - sheet->first_cycle) * CELL_WIDTH, "");
}

// A stage is named in its first cycle. In any further ones, the instruction is held there.
static void print_stage(const Sheet *sheet, const char *name, uint64_t cycles) {
    for (uint64_t i = 0; i < cycles; i++) {
        buffer_printf(sheet->arena, sheet->text, " %-*s", CELL_WIDTH - 1, i ? "--" : name);
    }
}

static void print_row(const Sheet *sheet, const DiagramRow *row) {
    const Passage *passage = &row->passage;
    print_margin(sheet, arena_printf(sheet->arena, "%" PRIu64, row->number),
                 debuginfo_where(sheet->debug, row->pc), disassemble(row->word, row->pc).text,
                 passage->fetched);
    print_stage(sheet, "IF", passage->arrived - passage->fetched);
    print_stage(sheet, "ID", passage->decoded + 1 - passage->arrived);
    buffer_printf(sheet->arena, sheet->text, " EX  MEM WB");
    if (passage->decoded > passage->arrived) {
        buffer_printf(sheet->arena, sheet->text, "   waits for %s (%s)",
                      reg_name(passage->waited_for), pipeline_cause_name(passage->cause));
    }
    buffer_printf(sheet->arena, sheet->text, "\n");
    if (passage->flushes) {
        print_margin(sheet, "", "", "(flushed)", passage->arrived);
        print_stage(sheet, "IF", passage->decoded + 1 - passage->arrived);
        buffer_printf(sheet->arena, sheet->text, " xx\n");
    }
}

// The columns have room for only the last three digits of a cycle's number.
static void print_block(Sheet *sheet, const DiagramRow *rows, uint32_t count) {
    enum { SHOWN_MODULUS = 1000 };
    const uint64_t last_cycle = rows[count - 1].passage.decoded + CYCLES_AFTER_ID;
    sheet->first_cycle = rows[0].passage.fetched;
    buffer_printf(sheet->arena, sheet->text, "\n");
    print_margin(sheet, "", "",
                 arena_printf(sheet->arena, "from cycle %" PRIu64, sheet->first_cycle),
                 sheet->first_cycle);
    for (uint64_t cycle = sheet->first_cycle; cycle <= last_cycle; cycle++) {
        buffer_printf(sheet->arena, sheet->text, " %-*" PRIu64,
                      cycle < last_cycle ? CELL_WIDTH - 1 : 0, cycle % SHOWN_MODULUS);
    }
    buffer_printf(sheet->arena, sheet->text, "\n");
    for (uint32_t i = 0; i < count; i++) {
        print_row(sheet, &rows[i]);
    }
}

void diagram_print(const Diagram *diagram, const Tally *tally, Buffer *text) {
    if (diagram->rows.count == 0) {
        buffer_printf(tally->arena, text, "The run ended before the chosen stretch began.\n");
        return;
    }
    const char *last = arena_printf(tally->arena, "%" PRIu64, vec_last(&diagram->rows)->number);
    Sheet sheet = {tally->arena, tally->debug, text, .number_width = (int32_t)strlen(last)};
    vec_each (row, &diagram->rows) {
        sheet.place_width = (int32_t)max_u64((uint64_t)sheet.place_width,
                                             strlen(debuginfo_where(sheet.debug, row->pc)));
    }
    buffer_printf(tally->arena, text,
                  "Instructions %" PRIu64 " to %s of %" PRIu64
                  "; --pipeline-range chooses others.\n",
                  diagram->rows.items[0].number, last, cost_instructions(&tally->total));
    for (uint32_t first = 0; first < diagram->rows.count; first += BLOCK_ROWS) {
        print_block(&sheet, &diagram->rows.items[first],
                    (uint32_t)min_u64(diagram->rows.count - first, BLOCK_ROWS));
    }
}
