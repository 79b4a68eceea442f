#include "common/elf/reloc.h"

static const RelocDef table[] = {
#define RELOC(id, operator_name, base, part, range, got, explanation)                              \
    {"R_MIPS_" #id, operator_name, explanation,   R_MIPS_##id,                                     \
     BASE_##base,   PART_##part,   RANGE_##range, GOT_##got},
#include "common/elf/reloc.def"
};

enum {
#define RELOC(id, ...) ROW_##id,
#include "common/elf/reloc.def"
};

const RelocDef *reloc_by_type(uint32_t type) {
    static const uint8_t row_plus_one[256] = {
#define RELOC(id, ...) [R_MIPS_##id] = ROW_##id + 1,
#include "common/elf/reloc.def"
    };
    return type < COUNT_OF(row_plus_one) && row_plus_one[type] ? &table[row_plus_one[type] - 1]
                                                               : NULL;
}

const RelocDef *reloc_by_operator(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strncmp(table[i].operator_name, name, length) == 0 && !table[i].operator_name[length]) {
            return &table[i];
        }
    }
    return NULL;
}

typedef struct {
    const char *S_plus_A, *P, *GP, *G, *T;
} Terms;

static const char *format_terms(Arena *arena, const RelocDef *def, const Terms *terms) {
    const char *sum = terms->S_plus_A;
    switch (def->base) {
    case BASE_PC: sum = arena_printf(arena, "%s - %s", sum, terms->P); break;
    case BASE_GP: sum = arena_printf(arena, "%s - %s", sum, terms->GP); break;
    case BASE_GOT: sum = arena_printf(arena, "%s - %s", terms->G, terms->GP); break;
    case BASE_TP: sum = arena_printf(arena, "%s - %s - 0x%x", sum, terms->T, TP_BIAS); break;
    case BASE_DTP: sum = arena_printf(arena, "%s - %s - 0x%x", sum, terms->T, DTP_BIAS); break;
    default: break;
    }
    switch (def->part) {
    case PART_WORD: return sum;
    case PART_HIGH: return arena_printf(arena, "(%s + 0x8000) >> 16", sum);
    case PART_LOW: return arena_printf(arena, "(%s) & 0xffff", sum);
    default: return arena_printf(arena, "(%s) >> 2", sum);
    }
}

const char *reloc_formula(Arena *arena, const RelocDef *def) {
    return format_terms(arena, def, &(Terms){"S + A", "P", "GP", "G", "T"});
}

static const char *hex(Arena *arena, uint32_t value) {
    return arena_printf(arena, "0x%08x", value);
}

const char *reloc_arithmetic(Arena *arena, const RelocResult *result) {
    const RelocInputs *in = &result->in;
    const bool negative = (int32_t)in->A < 0;
    const uint32_t size = negative ? 0 - in->A : in->A;
    const char *sum = arena_printf(arena, size < 10 ? "0x%08x %c %u" : "0x%08x %c 0x%x", in->S,
                                   negative ? '-' : '+', size);
    const Terms terms = {sum, hex(arena, in->P), hex(arena, in->GP), hex(arena, in->G),
                         hex(arena, in->T)};
    return format_terms(arena, result->def, &terms);
}

const char *reloc_carry_note(Arena *arena, const RelocResult *result) {
    if (result->def->part != PART_HIGH || !(result->value & 0x8000)) {
        return NULL;
    }
    return arena_printf(
        arena,
        "0x%04x is one more than the upper half of 0x%08x: the lower half 0x%04x will be "
        "sign-extended to %d, and the carry makes up for that",
        result->field, result->value, result->value & 0xffff,
        (int32_t)sign_extend(result->value, 16));
}

const char *reloc_problem(Arena *arena, const RelocResult *result, const char *symbol) {
    const RelocDef *def = result->def;
    const int32_t distance = (int32_t)result->value;
    if (result->verdict == RELOC_MISALIGNED) {
        return arena_printf(arena, "cannot jump to '%s': its address is not a multiple of 4",
                            symbol);
    }
    if (def->range == RANGE_REGION) {
        return arena_printf(
            arena,
            "the jump at 0x%08x cannot reach '%s' at 0x%08x: j and jal stay within one 256 MiB "
            "region; load the address with la, then use jr or jalr",
            result->in.P, symbol, result->value);
    }
    if (def->part == PART_BRANCH) {
        return arena_printf(
            arena,
            "the branch cannot reach '%s', which is %d bytes away; a branch spans -131072 to "
            "131068, so branch around a j",
            symbol, distance);
    }
    if (def->base == BASE_GP) {
        return arena_printf(
            arena,
            "'%s' is %d bytes from $gp, and %s reaches only -32768 to 32767; put it in .sdata, "
            "or compile with -G0 (clang: -mno-gpopt)",
            symbol, distance, def->name);
    }
    return arena_printf(arena, "%s for '%s' is %d, which does not fit in 16 bits", def->name,
                        symbol, distance);
}
