// Macros, MARS's and GNU's alike. A body is cut into pieces once. Each use joins the pieces and its
// arguments into new text, which the scanner then reads.
#pragma once

#include "asm/source/statement.h"

enum { MAX_PARAMETERS = 64 };

typedef struct {
    Text items[MAX_PARAMETERS];
    uint32_t count; // may be more than the items held
} Arguments;

typedef struct {
    Text name;
    Text fallback;
    bool required, takes_the_rest;
} Parameter;

// What follows a piece's own text: a parameter's number, or one of these.
enum { INSERT_NOTHING = -1, INSERT_COUNTER = -2, INSERT_LABEL_SUFFIX = -3 };

typedef struct {
    Text text;
    int32_t insert;
    uint32_t replaced; // the length of the source text that the insertion stands for
    bool starts_line;  // its text has a line break
} Piece;

struct Macro {
    const char *name;
    bool from_mars; // it has %parameters and private labels, and may be overloaded
    Loc defined_at;
    Loc body_start;
    Text body;
    VEC(Parameter) parameters;
    VEC(Piece) pieces;
    Macro *next; // with the same name
};

// Splits at commas, and at spaces that are not around an operator.
void macro_split_arguments(Text text, Arguments *arguments);

// The same, where the whole list may be in parentheses.
void macro_split_mars_arguments(Text text, Arguments *arguments);

// Fills in `pieces` from the body and the parameters.
void macro_cut(Assembler *as, Macro *macro);

// The parameter's number, or INSERT_NOTHING.
int32_t macro_parameter_named(const Macro *macro, Text name);

// Handles a statement whose head names a macro. Returns false if it is an instruction after all.
bool macro_call(Assembler *as, const Symbol *head, Loc loc);

// Starts reading a body of one parameter once for each item, as .irp does.
void macro_expand_each(Assembler *as, const Macro *macro, const Text *items, uint64_t count,
                       Loc loc);
