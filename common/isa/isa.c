#include "common/isa/isa.h"

const Field isa_fields[] = {
#define FIELD(id, name, kind, shift, width, first, role, slot)                                     \
    {name, KIND_##kind, shift, width, first, role, SLOT_##slot},
#include "common/isa/fields.def"
};

const PrimitiveDef isa_primitives[PRIM_COUNT] = {
#define PRIMITIVE(id, function, kind, size) {CLASS_##kind, size},
#include "common/isa/primitives.def"
};

enum {
#define FIELD(id, name, kind, shift, width, ...) BITS_##id = ((1 << (width)) - 1) << (shift),
#include "common/isa/fields.def"
};

// An operand list has one to four entries. These pad it to four, then name each one.
#define PADDED(expand, ...) expand(__VA_ARGS__, NONE, NONE, NONE, NONE)
#define FOUR_FIELDS(a, b, c, d, ...) FIELD_##a, FIELD_##b, FIELD_##c, FIELD_##d
#define FOUR_MASKS(a, b, c, d, ...) (uint32_t)(BITS_##a | BITS_##b | BITS_##c | BITS_##d)
#define FIELDS_OF(...) PADDED(FOUR_FIELDS, __VA_ARGS__)
#define BITS_OF(...) PADDED(FOUR_MASKS, __VA_ARGS__)

const InsnDef isa_insns[I_COUNT] = {
#define INSN(id, mnemonic, bits, operands, primitive, flags, help)                                 \
    {mnemonic, {FIELDS_OF operands}, PRIM_##primitive, flags, bits, ~BITS_OF operands},
#include "common/isa/isa.def"
};

const char *insn_help(InsnId id) {
    static const char *const sentences[I_COUNT] = {
#define INSN(name, mnemonic, bits, operands, primitive, flags, help) help,
#include "common/isa/isa.def"
    };
    return sentences[id];
}

static bool decode_operands(uint32_t word, Insn *insn) {
    bool valid = true;
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(insn->id, i);
        uint32_t value = bit_field(word, field->shift, field->width);
        if (field->kind == KIND_SIGNED || field->kind == KIND_OFFSET ||
            field->kind == KIND_BRANCH) {
            value = sign_extend(value, field->width);
        } else if (field->kind == KIND_GPR_TWICE) {
            value &= 31;
        } else if (field->kind == KIND_EXT_SIZE || field->kind == KIND_INS_SIZE) {
            const uint32_t position = insn->operands[2];
            value += 1 - (field->kind == KIND_INS_SIZE ? position : 0);
            valid &= value >= 1 && value <= 32 - position;
        } else if (field_is_double(field)) {
            valid &= value % 2 == 0;
        }
        insn->operands[i] = value;
    }
    return valid;
}

bool insn_decode(uint32_t word, Insn *insn) {
    for (InsnId id = 0; id < I_COUNT; id++) {
        if ((word & isa_insns[id].mask) == isa_insns[id].bits) {
            *insn = (Insn){.id = id};
            return decode_operands(word, insn);
        }
    }
    return false;
}

uint32_t insn_destination(FieldKind kind, uint32_t operand, uint32_t address) {
    const uint32_t next = address + 4;
    return kind == KIND_BRANCH ? next + (operand << 2) : (next & 0xf0000000) | operand << 2;
}

Uses insn_uses(const Insn *insn) {
    Uses uses = {0};
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(insn->id, i);
        const uint32_t first = field->first_register + (field->width ? insn->operands[i] : 0);
        if (first == REG_ZERO || !(field->role & READ_WRITE)) {
            continue;
        }
        const bool is_pair =
            field->kind == KIND_PAIR || field->kind == KIND_DOUBLE || field->kind == KIND_LONG;
        const uint32_t last = is_pair ? first + 1 : first;
        for (uint32_t reg = first; reg <= last; reg++) {
            if (field->role & READ) {
                uses.reads[uses.read_count++] = (uint8_t)reg;
            }
            if (field->role & WRITE) {
                uses.writes[uses.write_count++] = (uint8_t)reg;
            }
        }
    }
    return uses;
}

bool uses_reads(const Uses *uses, uint32_t reg) {
    return memchr(uses->reads, (int)reg, uses->read_count);
}

bool uses_writes(const Uses *uses, uint32_t reg) {
    return memchr(uses->writes, (int)reg, uses->write_count);
}
