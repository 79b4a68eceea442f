// The statement that is being read, and the values of its operands.
#pragma once

#include "asm/source/origin.h"

typedef enum { VALUE_INTEGER, VALUE_REAL, VALUE_TOO_BIG } ValueKind;

// The value of an expression: symbol - minus + number, under a relocation operator such as %hi.
typedef struct {
    union {
        int64_t number;
        double real;
    };
    Symbol *symbol, *minus;
    Symbol *name; // if the expression is a single word, that word
    Loc loc;
    uint8_t kind;
    uint8_t reloc;
    bool guessed;       // it rests on a symbol that this pass has no value for
    bool lost_fraction; // a division in it left a remainder
} Value;

typedef enum {
    OPERAND_VALUE,
    OPERAND_REGISTER,
    OPERAND_MEMORY,
    OPERAND_STRING,
    OPERAND_TAG
} OperandKind;

typedef struct {
    OperandKind kind;
    uint32_t reg; // the register, or the base of a memory operand
    Value value;  // its `loc` is the operand's
    Text text;    // a string's bytes, or a tag such as @function or fp=32
} Operand;

enum { MAX_OPERANDS = 12 };

typedef struct Statement {
    Symbol *head;
    const Directive *list; // if its operands are data, emitted one by one
    uint32_t item_size;    // of that list's items
    Loc loc;
    LinePoint point;
    uint32_t count;
    bool failed;
    bool has_doubled_comma; // to GNU as, an operand left out
    char after_hash;        // what starts the comment after its operands, or 0
    bool has_comma_before_hash;
    Operand operands[MAX_OPERANDS];

    int last_token;
    uint32_t open_parentheses;
    Buffer scratch;

    // These two come from the statement before.
    bool follows_semicolon;
    const Directive *open_list; // a line of bare values continues it
} Statement;

static inline int64_t wrapping_add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t wrapping_subtract(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline bool value_is_constant(const Value *value) {
    return !value->symbol && !value->minus && value->kind == VALUE_INTEGER;
}

static inline bool is_gpr(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && operand->reg < REG_F0;
}
