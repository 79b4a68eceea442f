// One statement, from its first word to its end: gathers the operands, then hands them on.
#pragma once

#include "asm/source/input.h"
#include "asm/source/statement.h"

static inline void statement_begin(Assembler *as, Symbol *head, Loc loc) {
    Statement *statement = as->statement;
    statement->head = head;
    statement->list = NULL;
    statement->loc = loc;
    statement->point = input_line_point(as, loc);
    statement->count = 0;
    statement->failed = statement->has_doubled_comma = false;
    statement->after_hash = '\0';
    statement->open_parentheses = 0;
}

// Aligns the section first, so that the labels before the statement have their final values.
void statement_begin_list(Assembler *as, const Directive *directive);

// `base` is for a memory operand.
void statement_add(Assembler *as, OperandKind kind, const Symbol *base, const Value *value);
void statement_add_register(Assembler *as, Symbol *reg, Loc loc);
void statement_add_text(Assembler *as, OperandKind kind, Text text, Loc loc);
void statement_add_repeated(Assembler *as, const Value *value, const Value *count);

void statement_end(Assembler *as, bool by_semicolon);
void statement_abandon(Assembler *as);
void statement_syntax_error(Assembler *as);
