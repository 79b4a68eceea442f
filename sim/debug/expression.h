// The debugger's expressions: C's operators on 32-bit words, over registers, labels and memory.
// Names and numbers are the assembler's, but the operators bind as in C and gdb. An expression is
// parsed once, since a condition or a watchpoint is evaluated very often.
#pragma once

#include "common/elf/debuginfo.h"
#include "sim/cpu/machine.h"

typedef enum {
    TYPE_WORD,
    TYPE_UNSIGNED, // a word that compares, divides and shifts without a sign
    TYPE_HALF,
    TYPE_UNSIGNED_HALF,
    TYPE_BYTE,
    TYPE_UNSIGNED_BYTE,
    TYPE_SINGLE,
    TYPE_DOUBLE,
} Type;

typedef enum {
    NODE_CONSTANT,
    NODE_REGISTER,
    NODE_PC,
    NODE_MEMORY, // at the address `left`
    NODE_CAST,
    NODE_BINARY,
} NodeKind;

typedef struct Node {
    NodeKind kind;
    Type type;
    uint64_t number; // a constant's bits, a register, or an operator
    struct Node *left, *right;
    uint32_t height;
    bool is_label;
} Node;

// A label of data stands for what is stored there, as in gdb, except where an address is wanted.
typedef enum { WANT_VALUE, WANT_ADDRESS } Wanted;

// Returns null, with the reason in `*error`, if the text is not one whole expression.
Node *expression_parse(Arena *arena, DebugInfo *debug, const char *text, Wanted wanted,
                       const char **error);

// The same value as another type.
Node *expression_cast(Arena *arena, Node *node, Type type);

// A small integer's bits are extended to 32. Returns null, or else why there is no value.
const char *expression_evaluate(const Node *node, Machine *machine, uint64_t *bits);

static inline uint32_t type_size(Type type) {
    switch (type) {
    case TYPE_BYTE:
    case TYPE_UNSIGNED_BYTE: return 1;
    case TYPE_HALF:
    case TYPE_UNSIGNED_HALF: return 2;
    case TYPE_DOUBLE: return 8;
    default: return 4;
    }
}

static inline bool type_is_real(Type type) {
    return type >= TYPE_SINGLE;
}

// For evaluate.c. The first operators bind least tightly.
typedef enum {
    OP_EITHER,
    OP_BOTH,
    OP_OR,
    OP_XOR,
    OP_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_LESS,
    OP_GREATER,
    OP_LEFT,
    OP_RIGHT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_COUNT,
} Operator;

static inline bool operator_compares(Operator which) {
    return which >= OP_EQUAL && which <= OP_GREATER;
}
