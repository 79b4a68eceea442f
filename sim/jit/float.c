// Templates for floating point, in SSE. The host's rounding mode and sticky flags stand for the
// program's. The interpreter takes NaNs, conversions out of range and results that may be flushed.
#include "sim/jit/templates.h"

#define WORK x_xmm(SCRATCH_XMM)
#define BY_FORMAT(is_double, name) ((is_double) ? OP(name##SD) : OP(name##SS))

static bool takes_doubles(const Op *op) {
    return source_format(op->flags) == FORMAT_DOUBLE;
}

static bool gives_double(const Op *op) {
    return result_format(op->flags) == FORMAT_DOUBLE;
}

bool float_has_template(const Op *op) {
    return source_format(op->flags) != FORMAT_LONG && result_format(op->flags) != FORMAT_LONG;
}

// Copies a source register, of either width.
static void copy_out(Translation *t, const Op *op, X to, uint32_t reg) {
    if (takes_doubles(op)) {
        emit_wide_move(t, x_resized(to, 8), guest_pair(reg));
    } else {
        emit_move(t, x_resized(to, 4), guest(t, reg));
    }
}

// As an operand for SSE, which reaches only the low lane. The other goes by way of the Cpu.
static X source(Translation *t, const Op *op, uint32_t reg) {
    if (is_in_xmm(reg) && reg % 2 != 0) {
        emit_move(t, register_home(reg, 4), guest(t, reg));
        return register_home(reg, 4);
    }
    return takes_doubles(op) ? guest_pair(reg) : guest(t, reg);
}

static void load_work(Translation *t, const Op *op) {
    const X first = source(t, op, op->s);
    X64_EMIT(t->x64, first.kind == X_XMM ? OP(MOVAPS) : BY_FORMAT(takes_doubles(op), MOV), WORK,
             first);
}

static void set_result(Translation *t, const Op *op, X value) {
    if (gives_double(op)) {
        emit_wide_move(t, guest_pair(op->d), value);
    } else {
        emit_move(t, guest(t, op->d), value);
    }
}

static bool is_fused(const Op *op) {
    return op->primitive >= PRIM_FMADD && op->primitive <= PRIM_FNMSUB;
}

// For FCSR's Cause bits: see Cpu.last_fp.
static void record(Translation *t, const Op *op) {
    _Static_assert(offsetof(LastFp, flags) == 1, "one store sets the primitive and the flags");
    EMIT(MOV, MACHINE_FIELD(cpu.last_fp, 4), x_immediate(op->primitive | op->flags << 8));
    if (op->primitive >= PRIM_FCOMPARE) {
        emit_move(t, MACHINE_FIELD(cpu.last_fp.imm, 4), x_immediate(op->imm));
    }
    copy_out(t, op, MACHINE_FIELD(cpu.last_fp.a, 8), op->s);
    if (op->t != REG_ZERO) {
        copy_out(t, op, MACHINE_FIELD(cpu.last_fp.b, 8), op->t);
    }
    if (is_fused(op)) {
        copy_out(t, op, MACHINE_FIELD(cpu.last_fp.c, 8), op->imm);
    }
}

static void set_result_unless_nan(Translation *t, const Op *op) {
    X64_EMIT(t->x64, BY_FORMAT(gives_double(op), UCOMI), WORK, WORK);
    leave_if(t, IF_PARITY);
    set_result(t, op, WORK);
}

// Leaves unless the register is zero, or so near to 1 that no result from it can be tiny.
static void require_moderate(Translation *t, const Op *op, uint32_t reg) {
    const X bits = takes_doubles(op) ? WIDE(RAX) : EAX;
    const int32_t bias = takes_doubles(op) ? 1023 : 127;
    // How far from 0 the exponent may be. Even a product of two such numbers is not tiny.
    const int32_t reach = takes_doubles(op) && gives_double(op) ? 256 : 36;
    const int32_t fraction_bits = takes_doubles(op) ? 52 : 23;
    copy_out(t, op, bits, reg);
    EMIT(ADD, bits, bits); // drops the sign
    const uint32_t is_zero = x64_jump(t->x64, IF_EQUAL);
    EMIT(SHR, bits, x_immediate(fraction_bits + 1));
    EMIT(SUB, EAX, x_immediate(bias - reach));
    EMIT(CMP, EAX, x_immediate(INT64_C(2) * reach));
    leave_if(t, IF_ABOVE);
    x64_aim(t->x64, is_zero, x64_here(t->x64));
}

// -ffast-math asks for tiny results to be flushed to zero, for which the host sets other flags.
static void rule_out_flushing(Translation *t, const Op *op) {
    if (t->jit->may_flush_to_zero) {
        require_moderate(t, op, op->s);
        if (op->t != REG_ZERO) {
            require_moderate(t, op, op->t);
        }
        if (is_fused(op)) {
            require_moderate(t, op, op->imm);
        }
    }
}

static void change_sign(Translation *t, const Op *op, uint32_t from, ZydisMnemonic bit_operation) {
    const X bits = gives_double(op) ? WIDE(RAX) : EAX;
    copy_out(t, op, bits, from);
    X64_EMIT(t->x64, bit_operation, bits, x_immediate(8 * bits.size - 1));
    set_result(t, op, bits);
}

static ZydisMnemonic first_operation(const Op *op) {
    switch (op->primitive) {
    case PRIM_FADD: return BY_FORMAT(takes_doubles(op), ADD);
    case PRIM_FSUB: return BY_FORMAT(takes_doubles(op), SUB);
    case PRIM_FDIV: return BY_FORMAT(takes_doubles(op), DIV);
    case PRIM_FSQRT: return BY_FORMAT(takes_doubles(op), SQRT);
    default: return BY_FORMAT(takes_doubles(op), MUL);
    }
}

static void arithmetic(Translation *t, const Op *op) {
    const Primitive primitive = op->primitive;
    rule_out_flushing(t, op);
    load_work(t, op);
    X64_EMIT(t->x64, first_operation(op), WORK,
             primitive == PRIM_FSQRT ? WORK : source(t, op, op->t));
    if (is_fused(op)) {
        const bool adds = primitive == PRIM_FMADD || primitive == PRIM_FNMADD;
        X64_EMIT(t->x64,
                 adds ? BY_FORMAT(takes_doubles(op), ADD) : BY_FORMAT(takes_doubles(op), SUB), WORK,
                 source(t, op, op->imm));
    }
    set_result_unless_nan(t, op);
    if (primitive == PRIM_FNMADD || primitive == PRIM_FNMSUB) {
        change_sign(t, op, op->d, OP(BTC));
    }
}

static void reciprocal(Translation *t, const Op *op) {
    const bool is_double = takes_doubles(op);
    const X divisor = x_resized(SPARE(0), is_double ? 8 : 4);
    rule_out_flushing(t, op);
    load_work(t, op);
    if (op->primitive == PRIM_FRSQRT) {
        X64_EMIT(t->x64, BY_FORMAT(is_double, SQRT), WORK, WORK);
    }
    X64_EMIT(t->x64, BY_FORMAT(is_double, MOV), divisor, WORK);
    emit_move(t, EAX, x_immediate(1));
    X64_EMIT(t->x64, BY_FORMAT(is_double, CVTSI2), WORK, EAX);
    X64_EMIT(t->x64, BY_FORMAT(is_double, DIV), WORK, divisor);
    set_result_unless_nan(t, op);
}

static void compare(Translation *t, const Op *op) {
    // By the condition's "less" and "equal" bits. Parity means unordered, so it stands for "never".
    static const Condition conditions[] = {IF_PARITY, IF_EQUAL, IF_BELOW, IF_NOT_ABOVE};
    const Condition condition = conditions[op->imm >> 1 & 3];
    EMIT(XOR, EAX, EAX);
    load_work(t, op);
    X64_EMIT(t->x64, BY_FORMAT(takes_doubles(op), UCOMI), WORK, source(t, op, op->t));
    leave_if(t, IF_PARITY);
    x64_set_if(t->x64, condition, x_register(RAX, 1));
    emit_move(t, guest(t, op->d), EAX);
    t->flags_register = op->d;
    t->flags_condition = condition;
}

static void convert_to_word(Translation *t, const Op *op) {
    enum { KEEP_QUIET = 8 }; // about an inexact result, until it is known to be in range
    static const uint8_t host_rounding[] = {
        [ROUND_NEAREST] = 0, [ROUND_DOWN] = 1, [ROUND_UP] = 2, [ROUND_TO_ZERO] = 3};
    const ZydisMnemonic truncating = takes_doubles(op) ? OP(CVTTSD2SI) : OP(CVTTSS2SI);
    const ZydisMnemonic rounding = takes_doubles(op) ? OP(CVTSD2SI) : OP(CVTSS2SI);
    const ZydisMnemonic to_whole = BY_FORMAT(takes_doubles(op), ROUND);
    const bool rounds_first =
        op->primitive == PRIM_FROUND && (op->imm & ROUNDING_MASK) != ROUND_TO_ZERO;
    const X value = source(t, op, op->s);
    if (rounds_first) {
        X64_EMIT(t->x64, to_whole, WORK, value, x_immediate(host_rounding[op->imm] | KEEP_QUIET));
    }
    X64_EMIT(t->x64, op->primitive == PRIM_FROUND ? truncating : rounding, EAX,
             rounds_first ? WORK : value);
    EMIT(CMP, EAX, x_immediate(1)); // the host's answer for "out of range" is INT32_MIN
    leave_if(t, IF_OVERFLOW);
    if (rounds_first) {
        X64_EMIT(t->x64, to_whole, WORK, value, x_immediate(host_rounding[op->imm]));
    }
    set_result(t, op, EAX);
}

static void convert(Translation *t, const Op *op) {
    if (result_format(op->flags) == FORMAT_WORD) {
        convert_to_word(t, op);
        return;
    }
    EMIT(XORPS, WORK, WORK); // or it would wait for the register's last value
    if (source_format(op->flags) == FORMAT_WORD) {
        X64_EMIT(t->x64, BY_FORMAT(gives_double(op), CVTSI2), WORK,
                 in_register(t, guest(t, op->s), EAX));
        set_result(t, op, WORK);
    } else {
        rule_out_flushing(t, op);
        X64_EMIT(t->x64, gives_double(op) ? OP(CVTSS2SD) : OP(CVTSD2SS), WORK,
                 source(t, op, op->s));
        set_result_unless_nan(t, op);
    }
}

static void move_pair_if(Translation *t, const Op *op, ZydisMnemonic mnemonic) {
    emit_compare(t, guest(t, op->t), x_immediate(0));
    copy_out(t, op, EAX, op->d);
    copy_out(t, op, ECX, op->s);
    X64_EMIT(t->x64, mnemonic, WIDE(RAX), WIDE(RCX));
    set_result(t, op, WIDE(RAX));
}

void emit_float(Translation *t, const Op *op) {
    if (op->primitive >= PRIM_FADD && !t->more_float_ahead) {
        record(t, op);
    }
    switch (op->primitive) {
    case PRIM_MOVE_PAIR: set_result(t, op, guest_pair(op->s)); break;
    case PRIM_MOVZ_PAIR: move_pair_if(t, op, OP(CMOVZ)); break;
    case PRIM_MOVN_PAIR: move_pair_if(t, op, OP(CMOVNZ)); break;
    case PRIM_FABS: change_sign(t, op, op->s, OP(BTR)); break;
    case PRIM_FNEG: change_sign(t, op, op->s, OP(BTC)); break;
    case PRIM_FRECIP:
    case PRIM_FRSQRT: reciprocal(t, op); break;
    case PRIM_FCOMPARE: compare(t, op); break;
    case PRIM_FCONVERT:
    case PRIM_FROUND: convert(t, op); break;
    default: arithmetic(t, op); break;
    }
}
