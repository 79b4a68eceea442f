#include "common/isa/disasm.h"

#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2, 3) static void append(InsnText *out, const char *format, ...) {
    const size_t used = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
    va_end(arguments);
}

// Starts an operand: a base register follows its offset with nothing between.
static void separate(InsnText *out, const Field *field) {
    append(out, "%s", !strchr(out->text, ' ') ? " " : field->kind == KIND_BASE ? "" : ", ");
}

static void append_operand(InsnText *out, const Field *field, uint32_t value, uint32_t address) {
    if (field->kind == KIND_BASE) {
        append(out, "(%s)", reg_name(value));
    } else if (field->kind == KIND_BRANCH || field->kind == KIND_JUMP) {
        append(out, "0x%08x", insn_destination(field->kind, value, address));
    } else if (field->kind == KIND_CONTROL) {
        append(out, "$%u", value);
    } else if (field->role & READ_WRITE) {
        append(out, "%s",
               reg_name((field_is_floating(field) ? REG_F0 : field->first_register) + value));
    } else if ((field->kind == KIND_UNSIGNED || field->kind == KIND_UPPER) && field->width == 16) {
        append(out, "0x%x", value);
    } else {
        append(out, "%d", (int32_t)value);
    }
}

static InsnText format_word(uint32_t word, uint32_t address, const char *hole) {
    InsnText out = {""};
    Insn insn;
    if (word == NOP_WORD) {
        return (InsnText){"nop"};
    }
    if (!insn_decode(word, &insn)) {
        append(&out, ".word 0x%08x", word);
        return out;
    }
    append(&out, "%s", isa_insns[insn.id].mnemonic);
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(insn.id, i);
        const bool later_code = insn.id == I_BREAK && insn.operands[1];
        if (field->width == 0 ||
            ((field->role & OPTIONAL) && insn.operands[i] == 0 && !later_code)) {
            continue;
        }
        separate(&out, field);
        if (hole && field->shift == 0) {
            append(&out, "%s", hole);
        } else {
            append_operand(&out, field, insn.operands[i], address);
        }
    }
    return out;
}

InsnText disassemble(uint32_t word, uint32_t address) {
    return format_word(word, address, NULL);
}

InsnText disassemble_with_hole(uint32_t word, const char *hole) {
    return format_word(word, 0, hole);
}

InsnText insn_synopsis(InsnId id) {
    InsnText out = {""};
    append(&out, "%s", isa_insns[id].mnemonic);
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(id, i);
        if (field->width) {
            separate(&out, field);
            append(&out,
                   field->kind == KIND_BASE ? "(%s)"
                   : field->role & OPTIONAL ? "[%s]"
                                            : "%s",
                   field->name);
        }
    }
    return out;
}

static bool has_field(InsnId id, FieldKind kind) {
    bool found = false;
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        found |= insn_field(id, i)->kind == kind;
    }
    return found;
}

static bool has_16_bit_field(InsnId id) {
    return (isa_insns[id].mask & 0xffff) == 0 && !has_field(id, KIND_JUMP);
}

InsnText insn_bit_fields(uint32_t word) {
    typedef struct {
        const char *name;
        uint32_t width;
    } Part;
    static const Part r_format[] = {{"op", 6}, {"rs", 5},    {"rt", 5},
                                    {"rd", 5}, {"shamt", 5}, {"funct", 6}};
    static const Part f_format[] = {{"op", 6}, {"fmt", 5}, {"ft", 5},
                                    {"fs", 5}, {"fd", 5},  {"funct", 6}};
    static const Part i_format[] = {{"op", 6}, {"rs", 5}, {"rt", 5}, {"immediate", 16}};
    static const Part j_format[] = {{"op", 6}, {"target", 26}};
    enum { COP1 = 0x11 };

    InsnText out = {""};
    Insn insn;
    if (!insn_decode(word, &insn)) {
        return out;
    }
    const Part *part = has_field(insn.id, KIND_JUMP) ? j_format
                       : has_16_bit_field(insn.id)   ? i_format
                       : word >> 26 == COP1          ? f_format
                                                     : r_format;
    for (uint32_t left = 32; left > 0; part++) {
        append(&out, "%s%s=", left == 32 ? "" : " ", part->name);
        for (uint32_t i = 0; i < part->width; i++) {
            append(&out, "%u", word >> --left & 1);
        }
    }
    return out;
}

const char *insn_addressing_mode(InsnId id) {
    return has_field(id, KIND_JUMP)     ? "pseudo-direct"
           : has_field(id, KIND_BRANCH) ? "PC-relative"
           : has_field(id, KIND_BASE)   ? "base"
           : has_16_bit_field(id)       ? "immediate"
                                        : "register";
}
