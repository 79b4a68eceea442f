// Fills an Op from the instruction table: each field says which slot it feeds.
#include "sim/memory/op.h"

static uint32_t operand_value(const Field *field, uint32_t operand, uint32_t address) {
    switch (field->kind) {
    case KIND_UPPER: return operand << 16;
    case KIND_BRANCH:
    case KIND_JUMP: return insn_destination(field->kind, operand, address);
    default: return field->first_register + operand;
    }
}

static uint32_t format_bits(const Field *field, uint32_t shift) {
    const bool has_format = field->kind >= KIND_SINGLE && field->kind <= KIND_LONG;
    return has_format ? (uint32_t)(field->kind - KIND_SINGLE) << shift : 0;
}

static void fill_slot(Op *op, const Field *field, uint32_t value) {
    switch (field->slot) {
    case SLOT_D:
        op->d = value == REG_ZERO && op_class(op) != CLASS_STORE ? REG_SINK : (uint8_t)value;
        op->flags |= format_bits(field, RESULT_FORMAT_SHIFT);
        break;
    case SLOT_S:
        op->s = (uint8_t)value;
        op->flags |= format_bits(field, SOURCE_FORMAT_SHIFT);
        break;
    case SLOT_T: op->t = (uint8_t)value; break;
    case SLOT_IMM: op->imm = value; break;
    default: break;
    }
}

Op op_decode(uint32_t word, uint32_t address, bool classroom) {
    Insn insn;
    if (word == NOP_WORD) {
        return (Op){.primitive = PRIM_NOP, .d = REG_SINK, .id = I_SLL};
    }
    if (!insn_decode(word, &insn)) {
        return (Op){.primitive = PRIM_ABSENT, .d = REG_SINK, .id = I_COUNT};
    }
    const InsnDef *def = &isa_insns[insn.id];
    Op op = {.primitive = def->primitive,
             .d = REG_SINK,
             .flags = def->flags & (LINKS | LIKELY_BRANCH),
             .id = (uint8_t)insn.id};
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(insn.id, i);
        fill_slot(&op, field, operand_value(field, insn.operands[i], address));
    }
    if (op.primitive == PRIM_FCOMPARE) {
        op.imm = bit_field(word, 0, 4);
    } else if (op.primitive == PRIM_FROUND) {
        op.imm = bit_field(word, 0, 2);
    } else if (op.primitive == PRIM_MFC0 || op.primitive == PRIM_MTC0) {
        op.imm |= bit_field(word, 0, 3) << 5; // another select is another register
    } else if (classroom && (insn.id == I_CVT_W_S || insn.id == I_CVT_W_D)) {
        op.primitive = PRIM_FROUND;
        op.imm = ROUND_TO_ZERO | SATURATES;
    }
    return op;
}
