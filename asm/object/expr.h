// Expressions are worked out as they are parsed. One that needs a symbol from further down takes
// its value from the previous pass, so there are no expression trees.
#pragma once

#include "asm/source/statement.h"

typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_GREATER,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_BOTH,
    OP_EITHER,
} Operator;

void expr_binary(Assembler *as, Operator operation, Value *left, Value *right, Value *result);
Value expr_negate(Assembler *as, const Value *value, Loc loc);
Value expr_invert(Assembler *as, Value *value, Loc loc);
Value expr_relocated(Assembler *as, const Value *operator_token, const Value *value);

// Makes the value a plain number if it is a constant or a distance, even one defined further down.
// Returns whether it is a number now.
bool expr_try_constant(Assembler *as, Value *value);

// The same, but it is an error if it is not a number from `least` to `most`. `what` names it.
bool expr_constant(Assembler *as, const Value *value, const char *what, int64_t least, int64_t most,
                   int64_t *number);

// Whether it is inf, infinity or nan, with or without a sign, and no symbol has that name.
bool value_names_real(const Value *value);
// The IEEE 754 bits, 4 or 8 bytes of them, of a real number, a whole one or one of those names.
uint64_t value_real_bits(Assembler *as, const Value *value, uint32_t size);
