// What each primitive does: one function for each name in common/isa/primitives.def. None of them
// moves the pc or counts a step, and one that returns FLOW_TRAP has changed nothing. Only
// sem_system needs the pc and the steps to be up to date.
#pragma once

#include "sim/cpu/cp0.h"
#include "sim/cpu/fpu.h"

#define SEMANTICS(name) ALWAYS_INLINE Flow sem_##name(Machine *machine, const Op *op)

// The inputs and the output, in the terms of op.h. They are undefined at the end of this file.
#define D (machine->cpu.regs[op->d])
#define S (machine->cpu.regs[op->s])
#define RT (machine->cpu.regs[op->t])
#define T (RT + op->imm)
#define HI (machine->cpu.regs[REG_HI])
#define LO (machine->cpu.regs[REG_LO])
#define SIGN_BIT UINT32_C(0x80000000)

#define COMPUTES(name, value)                                                                      \
    SEMANTICS(name) {                                                                              \
        D = (value);                                                                               \
        return FLOW_NEXT;                                                                          \
    }
#define BRANCHES(name, condition)                                                                  \
    SEMANTICS(name) {                                                                              \
        return (condition) ? FLOW_TAKEN : FLOW_NOT_TAKEN;                                          \
    }
#define TRAPS(name, condition)                                                                     \
    SEMANTICS(name) {                                                                              \
        return (condition) ? machine_raise(machine, EXCEPTION_TRAP, 0) : FLOW_NEXT;                \
    }
#define ALWAYS(name, flow)                                                                         \
    SEMANTICS(name) {                                                                              \
        (void)machine, (void)op;                                                                   \
        return flow;                                                                               \
    }

ALWAYS(undecoded, FLOW_UNDECODED)
ALWAYS(nop, FLOW_NEXT)

// Arithmetic and logic

static inline uint32_t leading_zeros(uint32_t value) {
    return value ? (uint32_t)__builtin_clz(value) : 32;
}

COMPUTES(add, S + T)
COMPUTES(sub, S - RT)
COMPUTES(and, (S & T))
COMPUTES(or, S | T)
COMPUTES(xor, S ^ T)
COMPUTES(nor, ~(S | RT))
COMPUTES(slt, (int32_t)S < (int32_t)T)
COMPUTES(sltu, S < T)
COMPUTES(sll, S << T % 32)
COMPUTES(srl, S >> T % 32)
COMPUTES(sra, (uint32_t)((int32_t)S >> T % 32))
COMPUTES(rotr, S >> T % 32 | S << (0 - T) % 32)
COMPUTES(movz, RT == 0 ? S : D)
COMPUTES(movn, RT != 0 ? S : D)
COMPUTES(clz, leading_zeros(S))
COMPUTES(clo, leading_zeros(~S))
COMPUTES(seb, sign_extend(S, 8))
COMPUTES(seh, sign_extend(S, 16))
COMPUTES(wsbh, (S & 0x00ff00ff) << 8 | (S >> 8 & 0x00ff00ff))
COMPUTES(ext, bit_field(S, op->imm, op->t))
COMPUTES(ins, (D & ~(low_mask(op->t) << op->imm)) | (S & low_mask(op->t)) << op->imm)

SEMANTICS(add_trap) {
    int32_t sum = 0;
    if (UNLIKELY(__builtin_add_overflow((int32_t)S, (int32_t)T, &sum))) {
        return machine_raise(machine, EXCEPTION_OVERFLOW, 0);
    }
    D = (uint32_t)sum;
    return FLOW_NEXT;
}

SEMANTICS(sub_trap) {
    int32_t difference = 0;
    if (UNLIKELY(__builtin_sub_overflow((int32_t)S, (int32_t)RT, &difference))) {
        return machine_raise(machine, EXCEPTION_OVERFLOW, 0);
    }
    D = (uint32_t)difference;
    return FLOW_NEXT;
}

// Multiplication and division

#define HI_LO ((uint64_t)HI << 32 | LO)
#define SIGNED_PRODUCT ((uint64_t)((int64_t)(int32_t)S * (int32_t)RT))
#define UNSIGNED_PRODUCT ((uint64_t)S * RT)

static inline Flow set_hi_lo(Machine *machine, uint64_t value) {
    HI = (uint32_t)(value >> 32);
    LO = (uint32_t)value;
    return FLOW_NEXT;
}

ALWAYS(mult, set_hi_lo(machine, SIGNED_PRODUCT))
ALWAYS(multu, set_hi_lo(machine, UNSIGNED_PRODUCT))
ALWAYS(madd, set_hi_lo(machine, HI_LO + SIGNED_PRODUCT))
ALWAYS(maddu, set_hi_lo(machine, HI_LO + UNSIGNED_PRODUCT))
ALWAYS(msub, set_hi_lo(machine, HI_LO - SIGNED_PRODUCT))
ALWAYS(msubu, set_hi_lo(machine, HI_LO - UNSIGNED_PRODUCT))

// The manual leaves HI and LO unpredictable after mul, and after a division by zero. A classroom
// program gets what SPIM and MARS do, and any other what QEMU does.
SEMANTICS(mul) {
    const uint64_t product = SIGNED_PRODUCT;
    D = (uint32_t)product;
    return machine->classroom ? set_hi_lo(machine, product) : FLOW_NEXT;
}

SEMANTICS(divu) {
    if (UNLIKELY(RT == 0)) {
        return machine->classroom ? FLOW_NEXT : set_hi_lo(machine, S);
    }
    return set_hi_lo(machine, (uint64_t)(S % RT) << 32 | S / RT);
}

SEMANTICS(div) {
    const int32_t dividend = (int32_t)S;
    const int32_t divisor = (int32_t)RT;
    if (UNLIKELY(divisor == 0)) {
        return sem_divu(machine, op);
    }
    if (UNLIKELY(divisor == -1)) {
        return set_hi_lo(machine, 0 - S); // the host would trap on INT32_MIN / -1
    }
    HI = (uint32_t)(dividend % divisor);
    LO = (uint32_t)(dividend / divisor);
    return FLOW_NEXT;
}

// Loads and stores

#define ADDRESS (S + T)

// For 1, 2 or 4 bytes. `*value` is left alone if it traps.
ALWAYS_INLINE Flow load_sized(Machine *machine, uint32_t address, uint32_t size, bool is_signed,
                              uint32_t *value) {
    const uint8_t *page = memory_page(&machine->memory, address)->readable;
    uint32_t loaded = 0;
    if (LIKELY(page && address % size == 0)) {
        loaded = read_sized(page + page_offset(address), size, machine->memory.big_endian);
    } else {
        uint64_t wide;
        if (machine_load(machine, address, size, &wide) == FLOW_TRAP) {
            return FLOW_TRAP;
        }
        loaded = (uint32_t)wide;
    }
    *value = is_signed ? sign_extend(loaded, size * 8) : loaded;
    return FLOW_NEXT;
}

ALWAYS_INLINE bool fits_in_page(uint32_t address, uint32_t size) {
    return address % access_alignment(size) == 0 &&
           (size < 8 || page_offset(address) <= PAGE_BYTES - 8);
}

ALWAYS_INLINE Flow store_sized(Machine *machine, uint32_t address, uint32_t size, uint64_t value) {
    uint8_t *page = memory_page(&machine->memory, address)->writable;
    if (UNLIKELY(!page || !fits_in_page(address, size))) {
        return machine_store(machine, address, size, value) == FLOW_TRAP ? FLOW_TRAP : FLOW_YIELD;
    }
    write_sized(page + page_offset(address), value, size, machine->memory.big_endian);
    return FLOW_NEXT;
}

ALWAYS_INLINE Flow load_pair(Machine *machine, uint32_t address, uint32_t reg) {
    const uint8_t *page = memory_page(&machine->memory, address)->readable;
    const bool big_endian = machine->memory.big_endian;
    uint64_t value;
    if (LIKELY(page && fits_in_page(address, 8))) {
        const uint64_t first = read_u32(page + page_offset(address), big_endian);
        const uint64_t second = read_u32(page + page_offset(address) + 4, big_endian);
        value = big_endian ? first << 32 | second : second << 32 | first;
    } else if (machine_load(machine, address, 8, &value) == FLOW_TRAP) {
        return FLOW_TRAP;
    }
    cpu_set_pair(&machine->cpu, reg, value);
    return FLOW_NEXT;
}

ALWAYS(lb, load_sized(machine, ADDRESS, 1, true, &D))
ALWAYS(lbu, load_sized(machine, ADDRESS, 1, false, &D))
ALWAYS(lh, load_sized(machine, ADDRESS, 2, true, &D))
ALWAYS(lhu, load_sized(machine, ADDRESS, 2, false, &D))
ALWAYS(lw, load_sized(machine, ADDRESS, 4, false, &D))
ALWAYS(ld, load_pair(machine, ADDRESS, op->d))
ALWAYS(ld_floor, load_pair(machine, ADDRESS & ~7U, op->d))
ALWAYS(sb, store_sized(machine, ADDRESS, 1, D))
ALWAYS(sh, store_sized(machine, ADDRESS, 2, D))
ALWAYS(sw, store_sized(machine, ADDRESS, 4, D))
ALWAYS(sd, store_sized(machine, ADDRESS, 8, cpu_pair(&machine->cpu, op->d)))
ALWAYS(sd_floor, store_sized(machine, ADDRESS & ~7U, 8, cpu_pair(&machine->cpu, op->d)))

// lwl and swl move the bytes from an address to the less significant end of its word, and lwr and
// swr those to the more significant end. This counts the bits of the word that they leave out.
static inline uint32_t bits_left_out(const Machine *machine, uint32_t address, bool left) {
    return 8 * (left == machine->memory.big_endian ? address % 4 : 3 - address % 4);
}

static inline Flow load_part(Machine *machine, const Op *op, bool left) {
    const uint32_t address = ADDRESS;
    const uint32_t shift = bits_left_out(machine, address, left);
    uint32_t word = 0;
    if (load_sized(machine, address & ~3U, 4, false, &word) == FLOW_TRAP) {
        return machine_raise(machine, EXCEPTION_LOAD, address);
    }
    D = left ? word << shift | (D & low_mask(shift)) : word >> shift | (D & ~low_mask(32 - shift));
    return FLOW_NEXT;
}

static inline Flow store_part(Machine *machine, const Op *op, bool left) {
    const uint32_t address = ADDRESS;
    const uint32_t shift = bits_left_out(machine, address, left);
    uint32_t old = 0;
    if (!memory_allows(&machine->memory, address & ~3U, 4, PAGE_WRITE)) {
        return machine_raise(machine, EXCEPTION_STORE, address);
    }
    load_sized(machine, address & ~3U, 4, false, &old);
    return store_sized(machine, address & ~3U, 4,
                       left ? D >> shift | (old & ~low_mask(32 - shift))
                            : D << shift | (old & low_mask(shift)));
}

ALWAYS(lwl, load_part(machine, op, true))
ALWAYS(lwr, load_part(machine, op, false))
ALWAYS(swl, store_part(machine, op, true))
ALWAYS(swr, store_part(machine, op, false))

SEMANTICS(ll) {
    const uint32_t address = ADDRESS;
    const Flow flow = sem_lw(machine, op);
    if (flow != FLOW_TRAP) {
        machine->cpu.ll_address = address;
        machine->cpu.ll_value = D;
    }
    return flow;
}

// As in QEMU, it succeeds if the word still holds what ll read. In SPIM and MARS it always does.
SEMANTICS(sc) {
    const uint32_t address = ADDRESS;
    uint32_t word = 0;
    const bool succeeds =
        machine->classroom ||
        (address == machine->cpu.ll_address && memory_peek_word(&machine->memory, address, &word) &&
         word == machine->cpu.ll_value);
    const Flow flow = succeeds ? sem_sw(machine, op) : FLOW_NEXT;
    if (flow != FLOW_TRAP && op->d != REG_ZERO) {
        D = succeeds;
    }
    return flow;
}

// Branches, jumps and traps

BRANCHES(beq, S == RT)
BRANCHES(bne, S != RT)
BRANCHES(blez, (int32_t)S <= 0)
BRANCHES(bgtz, (int32_t)S > 0)
BRANCHES(bltz, (int32_t)S < 0)
BRANCHES(bgez, (int32_t)S >= 0)
ALWAYS(j, FLOW_TAKEN)
ALWAYS(jr, FLOW_TAKEN)

TRAPS(teq, S == T)
TRAPS(tne, S != T)
TRAPS(tge, (int32_t)S >= (int32_t)T)
TRAPS(tgeu, S >= T)
TRAPS(tlt, (int32_t)S < (int32_t)T)
TRAPS(tltu, S < T)
ALWAYS(break, machine_raise(machine, EXCEPTION_BREAK, 0))

// Floating point

SEMANTICS(move_pair) {
    cpu_set_pair(&machine->cpu, op->d, cpu_pair(&machine->cpu, op->s));
    return FLOW_NEXT;
}

ALWAYS(movz_pair, RT == 0 ? sem_move_pair(machine, op) : FLOW_NEXT)
ALWAYS(movn_pair, RT != 0 ? sem_move_pair(machine, op) : FLOW_NEXT)

// abs and neg touch only the sign, even of a NaN.
ALWAYS_INLINE Flow change_sign(Machine *machine, const Op *op, uint32_t clear, uint32_t flip) {
    if (source_format(op->flags) == FORMAT_DOUBLE) {
        const uint64_t value = cpu_pair(&machine->cpu, op->s);
        cpu_set_pair(&machine->cpu, op->d,
                     (value & ~((uint64_t)clear << 32)) ^ (uint64_t)flip << 32);
    } else {
        D = (S & ~clear) ^ flip;
    }
    return FLOW_NEXT;
}

ALWAYS(fabs, change_sign(machine, op, SIGN_BIT, 0))
ALWAYS(fneg, change_sign(machine, op, 0, SIGN_BIT))
ALWAYS(arithmetic, fpu_execute(machine, op) ? FLOW_NEXT : FLOW_TRAP)

// The system

SEMANTICS(system) {
    switch (op->primitive) {
    case PRIM_SYSCALL: return machine->outside.system_call(machine);
    case PRIM_CFC1: D = fpu_read_control(machine, op->imm); return FLOW_NEXT;
    case PRIM_CTC1: return fpu_write_control(machine, op->imm, S);
    default: return cp0_execute(machine, op);
    }
}

ALWAYS(absent,
       machine_raise(machine, op->id == I_COUNT ? EXCEPTION_RESERVED : EXCEPTION_COPROCESSOR, 0))

#undef D
#undef S
#undef RT
#undef T
#undef HI
#undef LO
#undef HI_LO
#undef SIGN_BIT
#undef SIGNED_PRODUCT
#undef UNSIGNED_PRODUCT
#undef ADDRESS
#undef SEMANTICS
#undef COMPUTES
#undef BRANCHES
#undef TRAPS
#undef ALWAYS
