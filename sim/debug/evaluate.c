// The value of a parsed expression. Nothing here changes the machine, or reads a device.
#include "sim/debug/expression.h"

static uint32_t narrow(uint64_t bits, Type type) {
    const uint32_t width = 8 * type_size(type);
    return type == TYPE_HALF || type == TYPE_BYTE ? sign_extend((uint32_t)bits, width)
                                                  : (uint32_t)bits & low_mask(width);
}

// A double holds any value of any type exactly.
static double as_double(uint64_t bits, Type type) {
    switch (type) {
    case TYPE_DOUBLE: return double_from_bits(bits);
    case TYPE_SINGLE: return float_from_bits((uint32_t)bits);
    case TYPE_UNSIGNED: return (uint32_t)bits;
    default: return (int32_t)bits;
    }
}

static const char *convert(uint64_t *bits, Type from, Type to) {
    const double value = as_double(*bits, from);
    if (type_is_real(to)) {
        *bits = to == TYPE_SINGLE ? float_bits((float)value) : double_bits(value);
    } else if (value >= INT32_MIN && value <= UINT32_MAX) {
        *bits = narrow((uint64_t)(int64_t)value, to);
    } else {
        return "the number does not fit in a word";
    }
    return NULL;
}

static bool compare(Operator which, double a, double b) {
    switch (which) {
    case OP_EQUAL: return a == b;
    case OP_UNEQUAL: return a != b;
    case OP_AT_MOST: return a <= b;
    case OP_AT_LEAST: return a >= b;
    case OP_LESS: return a < b;
    default: return a > b;
    }
}

static int64_t calculate(Operator which, int64_t a, int64_t b) {
    switch (which) {
    case OP_EITHER:
    case OP_BOTH: return b != 0;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_AND: return a & b;
    case OP_LEFT: return (uint64_t)b < 32 ? (uint32_t)a << b : 0;
    case OP_RIGHT: return a >> min_u64((uint64_t)b, 32);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return (uint32_t)a * (uint32_t)b;
    case OP_DIVIDE: return a / b;
    default: return a % b;
    }
}

// `*bits` comes in as the left operand.
static const char *apply(const Node *node, Machine *machine, uint64_t *bits) {
    const Operator which = (Operator)node->number;
    const Type type = node->left->type;
    // As in C, || and && leave their right side alone if the left one decides.
    if ((which == OP_EITHER && *bits != 0) || (which == OP_BOTH && *bits == 0)) {
        *bits = *bits != 0;
        return NULL;
    }
    uint64_t right = 0;
    const char *error = expression_evaluate(node->right, machine, &right);
    if (error) {
        return error;
    }
    if ((which == OP_DIVIDE || which == OP_REMAINDER) && right == 0) {
        return "division by zero";
    }
    const double a = as_double(*bits, type);
    const double b = as_double(right, type);
    *bits = operator_compares(which) ? compare(which, a, b)
                                     : (uint32_t)calculate(which, (int64_t)a, (int64_t)b);
    return NULL;
}

// `*bits` comes in as the address.
static const char *load(Memory *memory, Type type, uint64_t *bits) {
    uint8_t bytes[8] = {0};
    const uint32_t size = type_size(type);
    if (!memory_peek(memory, (uint32_t)*bits, bytes, size)) {
        return "there is no memory at that address";
    }
    const uint64_t first = read_sized(bytes, access_alignment(size), memory->big_endian);
    const uint64_t second = read_u32(bytes + 4, memory->big_endian);
    const uint64_t pair = memory->big_endian ? first << 32 | second : second << 32 | first;
    *bits = size == 8 ? pair : narrow(first, type);
    return NULL;
}

const char *expression_evaluate(const Node *node, Machine *machine, uint64_t *bits) {
    const Cpu *cpu = &machine->cpu;
    switch (node->kind) {
    case NODE_CONSTANT: *bits = node->number; return NULL;
    case NODE_PC: *bits = cpu->pc; return NULL;
    case NODE_REGISTER:
        *bits = node->type == TYPE_DOUBLE ? cpu_pair(cpu, (uint32_t)node->number)
                                          : cpu->regs[node->number];
        return NULL;
    default: break;
    }
    const char *error = expression_evaluate(node->left, machine, bits);
    if (error) {
        return error;
    }
    if (node->kind == NODE_MEMORY) {
        return load(&machine->memory, node->type, bits);
    }
    return node->kind == NODE_CAST ? convert(bits, node->left->type, node->type)
                                   : apply(node, machine, bits);
}
