#include "ld/symbols/opening.h"

#include "common/elf/reloc.h"
#include "common/isa/flow.h"
#include "ld/input/lines.h"
#include "ld/state.h"

enum { REACHED = 1, EXIT_CALL = 10, EXIT_WITH_STATUS_CALL = 17, LINUX_EXIT_CALL = 4001 };

Piece *first_text(const Input *input) {
    for (uint32_t i = 1; i < input->object->section_count; i++) {
        if (input->pieces[i].section->size && is_user_text(input->pieces[i].section)) {
            return &input->pieces[i];
        }
    }
    return NULL;
}

static bool opens_with_label(const Piece *piece) {
    const SymbolTable *table = &piece->input->object->symbols;
    for (uint32_t i = 1; i < table->count; i++) {
        const Elf32_Sym *symbol = &table->items[i];
        if (symbol->st_value == 0 && symbol_is_label(symbol) &&
            piece_of(piece->input, symbol) == piece) {
            return true;
        }
    }
    return false;
}

static void find_targets(const Link *link, const Piece *piece, Flowchart *chart) {
    const Section *section = piece->section;
    const SymbolTable *table = &piece->input->object->symbols;
    for (uint32_t i = 0; i < section->reloc_count; i++) {
        const Elf32_Rel *record = &section->relocs[i];
        const uint32_t type = ELF32_R_TYPE(record->r_info);
        if ((type != R_MIPS_26 && type != R_MIPS_PC16) ||
            ELF32_R_SYM(record->r_info) >= table->count ||
            (uint64_t)record->r_offset + 4 > section->size) {
            continue;
        }
        const Elf32_Sym *symbol = &table->items[ELF32_R_SYM(record->r_info)];
        const uint32_t word = read_u32(section->bytes + record->r_offset, link->big_endian);
        const uint32_t target = symbol->st_value +
                                reloc_addend(reloc_by_type(type), word, symbol_is_private(symbol)) +
                                (type == R_MIPS_PC16 ? 4 : 0);
        flow_set_target(chart, record->r_offset,
                        piece_of(piece->input, symbol) == piece ? target : FLOW_ELSEWHERE);
    }
}

static bool is_exit(const Link *link, const Section *section, const FlowWord *word,
                    uint32_t index) {
    const uint32_t number =
        word->insn.id == I_SYSCALL
            ? flow_call_number((Bytes){section->bytes, 4 * (size_t)index}, link->big_endian)
            : 0;
    return number == EXIT_CALL || number == EXIT_WITH_STATUS_CALL || number == LINUX_EXIT_CALL;
}

typedef struct {
    bool falls_in, jumps_in, calls;
} WaysToMain;

// Follows the code from the first instruction for as long as it stays out of main.
static WaysToMain ways_to_main(Link *link, const Piece *opening, uint32_t main_word) {
    const Section *section = opening->section;
    Flowchart chart =
        flow_chart(link->arena, (Bytes){section->bytes, section->size}, link->big_endian);
    find_targets(link, opening, &chart);
    for (uint32_t i = 0; i < chart.count; i++) {
        FlowWord *word = &chart.words[i];
        word->blocks = i == main_word || is_exit(link, section, word, i);
    }
    chart.words[0].mark = REACHED;
    flow_spread(&chart);
    WaysToMain ways = {.falls_in = chart.words[main_word].mark && chart.words[main_word - 1].mark &&
                                   !chart.words[main_word - 1].blocks};
    for (const FlowWord *word = chart.words; word < chart.words + chart.count; word++) {
        if (word->mark && word->target == main_word) {
            const bool is_call = isa_insns[word->insn.id].flags & LINKS;
            ways.calls |= is_call;
            ways.jumps_in |= !is_call;
        }
    }
    return ways;
}

bool starts_above_main(Link *link, const Global *main, const Piece *opening) {
    const uint32_t main_word = main->value / 4;
    const bool is_unlabelled = !opens_with_label(opening);
    if (main->piece != opening || main_word == 0 || main_word >= opening->section->size / 4 ||
        !opening->section->bytes || object_is_of_first_release(opening->input->object)) {
        return is_unlabelled;
    }
    const WaysToMain ways = ways_to_main(link, opening, main_word);
    if (ways.falls_in) {
        diag_report(link->diag, SEVERITY_WARNING, place_in_piece(link, opening, 0),
                    "the program starts here, above 'main', because this code runs on into it");
        diag_help(
            link->diag,
            "MARS would start here and SPIM at 'main'; to suit both, move 'main:' up to here");
        return true;
    }
    // In a program for SPIM, code that jumps to main is more likely a way to try again.
    return is_unlabelled ||
           ((ways.jumps_in || ways.calls) && dialect_of_run(&link->dialect).tool == COMPAT_MARS);
}
