// The MIPS32r2 instruction set as data: see isa.def, fields.def and primitives.def.
#pragma once

#include "common/base/bits.h"
#include "common/isa/regs.h"

typedef enum {
    KIND_NONE,
    KIND_GPR,
    KIND_GPR_TWICE, // clz and clo repeat rd in the rt field
    KIND_BASE,      // written in parentheses
    KIND_PAIR,      // HI and LO together
    KIND_FCC,
    KIND_SINGLE,
    KIND_WORD,
    KIND_DOUBLE,
    KIND_LONG,
    KIND_HIGH_HALF, // the odd register of a double
    KIND_CONTROL,   // a register of a coprocessor, by number
    KIND_SIGNED,
    KIND_OFFSET,
    KIND_UNSIGNED,
    KIND_UPPER,
    KIND_EXT_SIZE, // holds size - 1
    KIND_INS_SIZE, // holds position + size - 1
    KIND_BRANCH,
    KIND_JUMP,
} FieldKind;

enum { NO_ROLE = 0, READ = 1, WRITE = 2, READ_WRITE = READ | WRITE, OPTIONAL = 4 };
typedef enum { SLOT_NO_SLOT, SLOT_D, SLOT_S, SLOT_T, SLOT_IMM } Slot;

typedef enum {
#define FIELD(id, ...) FIELD_##id,
#include "common/isa/fields.def"
} FieldId;

typedef struct {
    char name[10];
    uint8_t kind, shift, width, first_register, role, slot;
} Field;

typedef enum {
    CLASS_ALU,
    CLASS_MULTIPLY,
    CLASS_LOAD,
    CLASS_STORE,
    CLASS_BRANCH,
    CLASS_JUMP,
    CLASS_FLOAT,
    CLASS_TRAP,
    CLASS_SYSTEM,
    CLASS_OTHER,
    CLASS_COUNT,
} InsnClass;

typedef enum {
#define PRIMITIVE(id, ...) PRIM_##id,
#include "common/isa/primitives.def"
    PRIM_COUNT
} Primitive;

typedef struct {
    uint8_t insn_class;
    uint8_t access_size;
} PrimitiveDef;

// The low bits of an instruction's flags are its architecture.
typedef enum { MIPS1, MIPS32, R2 } Architecture;
enum { ARCHITECTURE_MASK = 3, LINKS = 4, LIKELY_BRANCH = 8 };

typedef enum {
#define INSN(id, ...) I_##id,
#include "common/isa/isa.def"
    I_COUNT
} InsnId;

enum { MAX_FIELDS = 4 };

typedef struct {
    char mnemonic[10];
    uint8_t fields[MAX_FIELDS];
    uint8_t primitive;
    uint8_t flags;
    uint32_t bits;
    uint32_t mask; // the bits that no operand uses
} InsnDef;

extern const Field isa_fields[];
extern const PrimitiveDef isa_primitives[PRIM_COUNT];
extern const InsnDef isa_insns[I_COUNT];

// A row of the table and its operands in source order. A register operand is its field's number,
// so $f2 is 2. A branch holds its offset in words, and a jump its 26 bits.
typedef struct {
    InsnId id;
    uint32_t operands[MAX_FIELDS];
} Insn;

#define NOP_WORD UINT32_C(0)

static inline const Field *insn_field(InsnId id, uint32_t index) {
    return &isa_fields[isa_insns[id].fields[index]];
}

static inline InsnClass insn_class(InsnId id) {
    return isa_primitives[isa_insns[id].primitive].insn_class;
}

static inline bool class_has_delay_slot(InsnClass kind) {
    return kind == CLASS_BRANCH || kind == CLASS_JUMP;
}

static inline bool field_is_floating(const Field *field) {
    return field->kind >= KIND_SINGLE && field->kind <= KIND_HIGH_HALF;
}

// Whether the field must name an even register.
static inline bool field_is_double(const Field *field) {
    return field->kind >= KIND_DOUBLE && field->kind <= KIND_HIGH_HALF;
}

static inline uint32_t insn_encode(const Insn *insn) {
    uint32_t word = isa_insns[insn->id].bits;
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        const Field *field = insn_field(insn->id, i);
        uint32_t value = insn->operands[i];
        if (UNLIKELY(field->kind == KIND_GPR_TWICE)) {
            value |= value << 5;
        } else if (UNLIKELY(field->kind == KIND_EXT_SIZE || field->kind == KIND_INS_SIZE)) {
            value += (field->kind == KIND_INS_SIZE ? insn->operands[2] : 0) - 1;
        }
        word |= (value & low_mask(field->width)) << field->shift;
    }
    return word;
}

// Returns false if the word is no instruction.
bool insn_decode(uint32_t word, Insn *insn);

// Where the branch or jump at `address` goes, given its BRANCH or TARGET operand.
uint32_t insn_destination(FieldKind kind, uint32_t operand, uint32_t address);

// The registers that an instruction reads and writes, leaving out $zero.
typedef struct {
    uint8_t read_count, write_count;
    uint8_t reads[8];
    uint8_t writes[4];
} Uses;

Uses insn_uses(const Insn *insn);
bool uses_reads(const Uses *uses, uint32_t reg);
bool uses_writes(const Uses *uses, uint32_t reg);

const char *insn_help(InsnId id);
