// Relocation arithmetic. The assembler, the linker and the loader all patch with reloc_apply, and
// every explanation is printed from the RelocResult that it returns.
#pragma once

#include "common/base/arena.h"

#include <elf.h>

#ifndef R_MIPS_PC32
#define R_MIPS_PC32 248
#endif

// What is subtracted from S + A.
typedef enum { BASE_ABSOLUTE, BASE_PC, BASE_GP, BASE_GOT, BASE_TP, BASE_DTP } RelocBase;

// Which bits of the value go in the hole.
typedef enum { PART_WORD, PART_LOW, PART_HIGH, PART_BRANCH, PART_JUMP } RelocPart;
typedef enum { RANGE_ANY, RANGE_SIGNED, RANGE_REGION } RelocRange;
typedef enum {
    GOT_NO_SLOT,
    GOT_ADDRESS,
    GOT_TLS_OFFSET,
    GOT_TLS_VARIABLE,
    GOT_TLS_MODULE
} GotContent;

// The thread and module pointers sit this far into the data, so that negative offsets are of use.
enum { TP_BIAS = 0x7000, DTP_BIAS = 0x8000 };

typedef struct {
    const char *name;
    const char *operator_name;
    const char *explanation;
    uint8_t type, base, part, range, got;
} RelocDef;

typedef struct {
    uint32_t S, A, P, GP, G, T;
} RelocInputs;

typedef enum { RELOC_OK, RELOC_OUT_OF_RANGE, RELOC_MISALIGNED } RelocVerdict;

typedef struct {
    const RelocDef *def;
    RelocInputs in;
    uint32_t value; // before it is cut to fit
    uint32_t field;
    uint32_t before, after;
    RelocVerdict verdict;
} RelocResult;

// Both return null for one that is not in the table.
const RelocDef *reloc_by_type(uint32_t type);
const RelocDef *reloc_by_operator(const char *name, size_t length);

static inline uint32_t reloc_field_mask(const RelocDef *def) {
    return def->part == PART_WORD ? UINT32_MAX : def->part == PART_JUMP ? 0x03ffffff : 0xffff;
}

// A %hi, and a %got of a private label, hold half of their addend. A later %lo holds the rest.
static inline bool reloc_needs_partner(uint32_t type, bool private_symbol) {
    return type == R_MIPS_HI16 || (type == R_MIPS_GOT16 && private_symbol);
}

// The only kinds of hole that the linker may leave for the loader.
static inline bool reloc_suits_loader(uint32_t type) {
    return type == R_MIPS_32 || type == R_MIPS_26 || type == R_MIPS_HI16 || type == R_MIPS_LO16;
}

// The upper half that gives `value` when a sign-extended lower half is added to it.
static inline uint32_t high_half(uint32_t value) {
    return (value + 0x8000) >> 16;
}

// The addend that an unpatched word holds, apart from a partner's half.
static inline uint32_t reloc_addend(const RelocDef *def, uint32_t word, bool private_symbol) {
    switch (reloc_needs_partner(def->type, private_symbol) ? PART_HIGH : def->part) {
    case PART_WORD: return word;
    case PART_HIGH: return word << 16;
    case PART_LOW: return sign_extend(word, 16);
    case PART_BRANCH: return sign_extend(word, 16) << 2;
    default: return private_symbol ? (word & 0x03ffffff) << 2 : sign_extend(word, 26) << 2;
    }
}

static inline uint32_t reloc_field(RelocPart part, uint32_t value) {
    switch (part) {
    case PART_WORD: return value;
    case PART_HIGH: return high_half(value);
    case PART_LOW: return value & 0xffff;
    case PART_BRANCH: return value >> 2 & 0xffff;
    default: return value >> 2 & 0x03ffffff;
    }
}

static inline uint32_t reloc_value(RelocBase base, const RelocInputs *in) {
    switch (base) {
    case BASE_ABSOLUTE: return in->S + in->A;
    case BASE_PC: return in->S + in->A - in->P;
    case BASE_GP: return in->S + in->A - in->GP;
    case BASE_GOT: return in->G - in->GP;
    case BASE_TP: return in->S + in->A - in->T - TP_BIAS;
    default: return in->S + in->A - in->T - DTP_BIAS;
    }
}

// A jump keeps the top 4 bits of its slot's address. A branch's 16 bits count words, so reach 18.
static inline bool reloc_is_in_range(const RelocDef *def, uint32_t value, uint32_t P) {
    if (def->range == RANGE_REGION) {
        return value >> 28 == (P + 4) >> 28;
    }
    return fits_signed((int32_t)value, def->part == PART_BRANCH ? 18 : 16);
}

ALWAYS_INLINE RelocResult reloc_apply(const RelocDef *def, RelocInputs in, uint32_t word) {
    RelocResult result = {
        .def = def, .in = in, .value = reloc_value(def->base, &in), .before = word};
    result.field = reloc_field(def->part, result.value);
    result.after = (word & ~reloc_field_mask(def)) | result.field;
    if (def->range == RANGE_ANY) {
        return result;
    }
    if (def->part >= PART_BRANCH && result.value % 4 != 0) {
        result.verdict = RELOC_MISALIGNED;
    } else if (!reloc_is_in_range(def, result.value, in.P)) {
        result.verdict = RELOC_OUT_OF_RANGE;
    }
    return result;
}

// "(S + A) >> 2", and the same with the numbers filled in.
const char *reloc_formula(Arena *arena, const RelocDef *def);
const char *reloc_arithmetic(Arena *arena, const RelocResult *result);

// Why a %hi is one more than the upper half. Null if it is not.
const char *reloc_carry_note(Arena *arena, const RelocResult *result);

// Why the verdict is not RELOC_OK.
const char *reloc_problem(Arena *arena, const RelocResult *result, const char *symbol);
