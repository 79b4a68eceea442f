#include "asm/encode/address.h"

#include "asm/encode/emit.h"
#include "asm/object/symbols.h"
#include "asm/source/dialect.h"
#include "asm/source/message.h"
#include "common/elf/reloc.h"

static bool is_near(const Value *offset, uint32_t span) {
    uint32_t field = 0;
    if (offset->reloc) {
        return span == 0;
    }
    return value_is_constant(offset) && value_fits(offset, KIND_OFFSET, 16, &field) &&
           fits_signed((int64_t)(int32_t)field + span, 16);
}

// Whether the label's whole address will fit in one instruction, as in MARS's compact memory maps.
// A processor that has no lui can reach no other.
static bool lies_low(Assembler *as, const Value *offset, uint32_t span) {
    const AsmOptions *options = as->options;
    if (!offset->symbol || offset->minus || offset->reloc) {
        return false;
    }
    if (options->compact || (options->restricts_instructions && !as->emitter->allowed[I_LUI])) {
        return true;
    }
    if (LIKELY(!as->hindsight.pass || !as->hindsight.pass->sections->has_low_data)) {
        return false;
    }
    const Symbol *label = symbol_in_hindsight(as, offset->symbol, true);
    return label && label->kind == SYMBOL_ADDRESS && label->section->fixed &&
           !section_is_code(label->section) &&
           fits_unsigned(label->section->address + label->value + offset->number + span, 15);
}

// Finds a way to reach the operand's address with no instruction of its own, if there is one.
static bool reach_directly(Assembler *as, const Operand *operand, uint32_t span, Address *address) {
    *address = (Address){operand->reg, operand->value};
    if (lies_low(as, &operand->value, span)) {
        address->offset.reloc = R_MIPS_16;
        return true;
    }
    return is_near(&operand->value, span);
}

// GNU as does its working in the destination where it can. SPIM and MARS always use $at.
static bool works_in_place(Assembler *as, uint32_t reg, uint32_t base) {
    return reg < REG_F0 && reg != REG_ZERO && reg != base &&
           (as->modes.noat || reg == as->modes.at || base == as->modes.at ||
            dialect_assume_gnu(as));
}

void emit_load_address(Assembler *as, uint32_t reg, const Operand *operand) {
    const Value *value = &operand->value;
    const uint32_t base = operand->reg;
    Address address;
    if (base == REG_ZERO && (value_is_constant(value) || value->reloc)) {
        emit_load_value(as, reg, value);
        return;
    }
    if (reach_directly(as, operand, 0, &address)) {
        emit_immediate(as, (Insn){I_ADDIU, {reg, base}}, 2, &address.offset);
        return;
    }
    const uint32_t scratch = works_in_place(as, reg, base) ? reg : emit_scratch_beside(as, base);
    if (base == REG_ZERO) {
        emit_load_halves(as, reg, scratch, value);
    } else {
        emit_load_value(as, scratch, value);
        EMIT(I_ADDU, reg, scratch, base);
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
    Address direct;
    if (reach_directly(as, operand, span, &direct)) {
        return direct;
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
    warning_at(as, as->statement->loc,
               "this sw builds its address in $at before it stores $at, so the value is lost");
    diag_help(as->diag, "move it to $k0 or $k1 first");
    const Address address = split_address(as, operand, REG_AT);
    emit_at(as, I_SW, REG_AT, &address, 0);
}

void emit_access(Assembler *as, InsnId id, uint32_t reg, const Operand *operand) {
    Address address;
    if (reach_directly(as, operand, 0, &address)) {
        emit_at(as, id, reg, &address, 0);
        return;
    }
    if (UNLIKELY(reg == REG_AT) && id == I_SW && as->modes.at == REG_AT &&
        operand->reg == REG_ZERO) {
        store_lost_at(as, operand);
        return;
    }
    const bool reads_register = insn_field(id, 0)->role & READ;
    address = !reads_register && works_in_place(as, reg, operand->reg)
                  ? split_address(as, operand, reg)
                  : address_prepare(as, operand, 0, reads_register ? reg : REG_ZERO);
    emit_at(as, id, reg, &address, 0);
}
