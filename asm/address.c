#include "asm/address.h"

#include "asm/emit.h"
#include "asm/message.h"
#include "common/reloc.h"

static bool is_near(const Value *offset, uint32_t span) {
    uint32_t field = 0;
    if (offset->reloc) {
        return span == 0;
    }
    return value_is_constant(offset) && value_fits(offset, KIND_OFFSET, 16, &field) &&
           fits_signed((int64_t)(int32_t)field + span, 16);
}

void emit_load_address(Assembler *as, uint32_t reg, const Operand *operand) {
    if (operand->reg == REG_ZERO) {
        emit_load_value(as, reg, &operand->value);
    } else if (is_near(&operand->value, 0)) {
        emit_immediate(as, (Insn){I_ADDIU, {reg, operand->reg}}, 2, &operand->value);
    } else {
        const uint32_t sum = reg == operand->reg ? emit_scratch_beside(as, reg) : reg;
        emit_load_value(as, sum, &operand->value);
        EMIT(I_ADDU, reg, sum, operand->reg);
    }
}

// Puts the upper half of the offset, plus the base, in `scratch`.
static Address split_address(Assembler *as, const Operand *operand, uint32_t scratch) {
    Address address = {scratch, operand->value};
    Value *offset = &address.offset;
    if (value_is_constant(offset) && offset->number >= INT32_MIN && offset->number <= UINT32_MAX) {
        EMIT(I_LUI, scratch, high_half((uint32_t)offset->number));
        offset->number = (int32_t)sign_extend((uint32_t)offset->number, 16);
    } else {
        emit_with_hole(as, &(const Insn){I_LUI, {scratch}}, R_MIPS_HI16, offset);
        offset->reloc = R_MIPS_LO16;
    }
    if (operand->reg != REG_ZERO) {
        EMIT(I_ADDU, scratch, scratch, operand->reg);
    }
    return address;
}

Address address_prepare(Assembler *as, const Operand *operand, uint32_t span,
                        uint32_t still_needed) {
    if (is_near(&operand->value, span)) {
        return (Address){operand->reg, operand->value};
    }
    const uint32_t scratch =
        emit_scratch_beside(as, operand->reg == as->modes.at ? operand->reg : still_needed);
    if (span == 0) {
        return split_address(as, operand, scratch);
    }
    // The bytes may straddle a change in the upper half, so one %hi will not do.
    emit_load_address(as, scratch, operand);
    return (Address){.base = scratch};
}

void emit_at(Assembler *as, InsnId id, uint32_t reg, const Address *address,
             uint32_t displacement) {
    Value offset = address->offset;
    offset.number = wrapping_add(offset.number, displacement);
    emit_immediate(as, (Insn){id, {reg % REG_F0, 0, address->base}}, 1, &offset);
}

// Exception handlers try to save $at like this. SPIM and MARS store the wrong value without a word.
static void store_lost_at(Assembler *as, const Operand *operand) {
    warning_at(as, as->statement.loc,
               "this sw builds its address in $at before it stores $at, so the value is lost");
    diag_help(as->diag, "move it to $k0 or $k1 first");
    const Address address = split_address(as, operand, REG_AT);
    emit_at(as, I_SW, REG_AT, &address, 0);
}

void emit_access(Assembler *as, InsnId id, uint32_t reg, const Operand *operand) {
    if (UNLIKELY(reg == REG_AT) && id == I_SW && as->modes.at == REG_AT &&
        operand->reg == REG_ZERO && !is_near(&operand->value, 0)) {
        store_lost_at(as, operand);
        return;
    }
    const bool reads_register = insn_field(id, 0)->role & READ;
    // Under .set noat, a load can do its working in its own destination.
    const bool in_place = as->modes.noat && !reads_register && reg < REG_F0 && reg != REG_ZERO &&
                          reg != operand->reg && !is_near(&operand->value, 0);
    const Address address = in_place
                                ? split_address(as, operand, reg)
                                : address_prepare(as, operand, 0, reads_register ? reg : REG_ZERO);
    emit_at(as, id, reg, &address, 0);
}
