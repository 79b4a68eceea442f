// Templates for floating point, in SSE2. The host's rounding mode and sticky flags are the
// program's. A NaN, or a conversion out of range, goes to the interpreter.
#include "sim/jit/templates.h"

#define XMM0 x_xmm(0)
#define BY_FORMAT(is_double, name) ((is_double) ? OP(name##SD) : OP(name##SS))

static uint32_t size_of(Format format) {
    return format_is_pair(format) ? 8 : 4;
}

static X source(const Op *op, uint32_t reg) {
    return register_home(reg, size_of(source_format(op->flags)));
}

static X destination(const Op *op) {
    return register_home(op->d, size_of(result_format(op->flags)));
}

static bool takes_doubles(const Op *op) {
    return source_format(op->flags) == FORMAT_DOUBLE;
}

bool float_has_template(const Op *op) {
    const bool is_long =
        source_format(op->flags) == FORMAT_LONG || result_format(op->flags) == FORMAT_LONG;
    return !is_long && op->primitive != PRIM_FRECIP && op->primitive != PRIM_FRSQRT &&
           (op->primitive != PRIM_FROUND || op->imm == ROUND_TO_ZERO);
}

static void copy(Translation *t, X to, X from) {
    EMIT(MOV, x_register(RAX, from.size), from);
    EMIT(MOV, x_resized(to, from.size), x_register(RAX, from.size));
}

static bool is_fused(const Op *op) {
    return op->primitive >= PRIM_FMADD && op->primitive <= PRIM_FNMSUB;
}

// For FCSR's Cause bits: see Cpu.last_fp.
static void record(Translation *t, const Op *op) {
    _Static_assert(offsetof(LastFp, flags) == 1, "one store sets the primitive and the flags");
    EMIT(MOV, MACHINE_FIELD(cpu.last_fp, 4), x_immediate(op->primitive | op->flags << 8));
    if (op->imm || op->primitive >= PRIM_FCOMPARE) {
        emit_move(t, MACHINE_FIELD(cpu.last_fp.imm, 4), x_immediate(op->imm));
    }
    copy(t, MACHINE_FIELD(cpu.last_fp.a, 8), source(op, op->s));
    if (op->t != REG_ZERO) {
        copy(t, MACHINE_FIELD(cpu.last_fp.b, 8), source(op, op->t));
    }
    if (is_fused(op)) {
        copy(t, MACHINE_FIELD(cpu.last_fp.c, 8), source(op, op->imm));
    }
}

static void store_unless_nan(Translation *t, const Op *op) {
    const bool is_double = result_format(op->flags) == FORMAT_DOUBLE;
    X64_EMIT(t->x64, BY_FORMAT(is_double, UCOMI), XMM0, XMM0);
    leave_if(t, IF_PARITY);
    X64_EMIT(t->x64, BY_FORMAT(is_double, MOV), destination(op), XMM0);
}

static void change_sign(Translation *t, const Op *op, uint32_t from, ZydisMnemonic bit_operation) {
    const X bits = x_register(RAX, destination(op).size);
    EMIT(MOV, bits, source(op, from));
    X64_EMIT(t->x64, bit_operation, bits, x_immediate(8 * bits.size - 1));
    EMIT(MOV, destination(op), bits);
}

static void arithmetic(Translation *t, const Op *op) {
    const bool is_double = takes_doubles(op);
    const Primitive primitive = op->primitive;
    X64_EMIT(t->x64, BY_FORMAT(is_double, MOV), XMM0, source(op, op->s));
    if (primitive == PRIM_FSQRT) {
        X64_EMIT(t->x64, BY_FORMAT(is_double, SQRT), XMM0, XMM0);
    } else {
        const ZydisMnemonic mnemonic = primitive == PRIM_FADD   ? BY_FORMAT(is_double, ADD)
                                       : primitive == PRIM_FSUB ? BY_FORMAT(is_double, SUB)
                                       : primitive == PRIM_FDIV ? BY_FORMAT(is_double, DIV)
                                                                : BY_FORMAT(is_double, MUL);
        X64_EMIT(t->x64, mnemonic, XMM0, source(op, op->t));
    }
    if (is_fused(op)) {
        const bool adds = primitive == PRIM_FMADD || primitive == PRIM_FNMADD;
        X64_EMIT(t->x64, adds ? BY_FORMAT(is_double, ADD) : BY_FORMAT(is_double, SUB), XMM0,
                 source(op, op->imm));
    }
    store_unless_nan(t, op);
    if (primitive == PRIM_FNMADD || primitive == PRIM_FNMSUB) {
        change_sign(t, op, op->d, OP(BTC));
    }
}

static void compare(Translation *t, const Op *op) {
    static const Condition by_less_and_equal[] = {IF_PARITY, IF_EQUAL, IF_BELOW,
                                                  IF_NOT_ABOVE}; // the first is never
    const Condition condition = by_less_and_equal[op->imm >> 1 & 3];
    EMIT(XOR, EAX, EAX);
    X64_EMIT(t->x64, BY_FORMAT(takes_doubles(op), MOV), XMM0, source(op, op->s));
    X64_EMIT(t->x64, BY_FORMAT(takes_doubles(op), UCOMI), XMM0, source(op, op->t));
    leave_if(t, IF_PARITY);
    x64_set_if(t->x64, condition, x_register(RAX, 1));
    emit_move(t, guest(t, op->d), EAX);
    t->flags_register = op->d;
    t->flags_condition = condition;
}

static void convert(Translation *t, const Op *op) {
    const bool to_double = result_format(op->flags) == FORMAT_DOUBLE;
    if (result_format(op->flags) == FORMAT_WORD) {
        const ZydisMnemonic truncating = takes_doubles(op) ? OP(CVTTSD2SI) : OP(CVTTSS2SI);
        const ZydisMnemonic rounding = takes_doubles(op) ? OP(CVTSD2SI) : OP(CVTSS2SI);
        X64_EMIT(t->x64, op->primitive == PRIM_FROUND ? truncating : rounding, EAX,
                 source(op, op->s));
        EMIT(CMP, EAX, x_immediate(1)); // the host's answer for "out of range" is INT32_MIN
        leave_if(t, IF_OVERFLOW);
        EMIT(MOV, destination(op), EAX);
        return;
    }
    const ZydisMnemonic from_real = to_double ? OP(CVTSS2SD) : OP(CVTSD2SS);
    EMIT(XORPS, XMM0, XMM0); // or it would wait for the register's last value
    X64_EMIT(t->x64,
             source_format(op->flags) == FORMAT_WORD ? BY_FORMAT(to_double, CVTSI2) : from_real,
             XMM0, source(op, op->s));
    store_unless_nan(t, op);
}

static void move_pair_if(Translation *t, const Op *op, ZydisMnemonic mnemonic) {
    emit_compare(t, guest(t, op->t), x_immediate(0));
    EMIT(MOV, WIDE(RAX), destination(op));
    X64_EMIT(t->x64, mnemonic, WIDE(RAX), source(op, op->s));
    EMIT(MOV, destination(op), WIDE(RAX));
}

void emit_float(Translation *t, const Op *op) {
    if (op->primitive >= PRIM_FADD && !t->more_float_ahead) {
        record(t, op);
    }
    switch (op->primitive) {
    case PRIM_MOVE_PAIR: copy(t, destination(op), source(op, op->s)); break;
    case PRIM_MOVZ_PAIR: move_pair_if(t, op, OP(CMOVZ)); break;
    case PRIM_MOVN_PAIR: move_pair_if(t, op, OP(CMOVNZ)); break;
    case PRIM_FABS: change_sign(t, op, op->s, OP(BTR)); break;
    case PRIM_FNEG: change_sign(t, op, op->s, OP(BTC)); break;
    case PRIM_FCOMPARE: compare(t, op); break;
    case PRIM_FCONVERT:
    case PRIM_FROUND: convert(t, op); break;
    default: arithmetic(t, op); break;
    }
}
