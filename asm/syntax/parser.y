/* One grammar for SPIM's, MARS's and GNU's syntax. It knows the shapes of operands and no mnemonics.
 * Commas are optional. Labels and macro calls never reach it: see tokens.c. */

%define api.pure full
%define api.prefix {asm_}
%define parse.error custom
%param {Assembler *as}

%code requires {
#include "asm/source/statement.h"

typedef struct {
    Symbol *symbol;
    Loc loc;
} Word;

typedef struct {
    Text text;
    Loc loc;
} Quoted;
}

%code {
#include "asm/source/dialect.h"
#include "asm/object/expr.h"
#include "asm/source/message.h"
#include "asm/syntax/operands.h"
#include "asm/syntax/tokens.h"

#define YYMAXDEPTH MAX_PARSER_DEPTH
#define YYSTACK_USE_ALLOCA 1

static inline int asm_lex(ASM_STYPE *value, Assembler *as) {
    return as->statement->last_token = UNLIKELY(as->stopped) ? ASM_EOF : scanner_next(value, as->inputs->scanner);
}

// bison calls this only when its stack is full.
static void asm_error(Assembler *as, const char *message) {
    (void)message;
    fatal_at(as, as->statement->loc, "this expression is nested past the limit of %d", MAX_PARSER_DEPTH);
}

#define BINARY(operation, left, right, result) expr_binary(as, OP_##operation, &(left), &(right), &(result))
}

%union {
    Value value;
    Word word;
    Quoted text;
    Loc loc;
}

%token HEAD END SEMICOLON
%token <value> VALUE RELOCATION
%token <word> REGISTER BASE
%token <text> STRING TAG
%type <value> expression
%type <word> base

/* The operators bind as in GNU as. An operand ends only where nothing can continue it. */
%precedence OPERAND_END
%left <loc> EITHER
%left <loc> BOTH
%left <loc> EQUAL NOT_EQUAL AT_MOST AT_LEAST '<' '>'
%left <loc> '+' '-'
%left <loc> '|' '&' '^'
%left <loc> '*' '/' '%' SHIFT_LEFT SHIFT_RIGHT
%precedence <loc> '~' '!' LEADING_MINUS LEADING_PLUS
%precedence <loc> '('
%precedence BASE

%%

program
    : %empty
    | program operands END       { statement_end(as, false); }
    | program operands SEMICOLON { statement_end(as, true); }
    | program error END          { statement_abandon(as); yyerrok; }
    ;

operands
    : HEAD
    | operands ','
    | operands REGISTER                     { statement_add_register(as, $2.symbol, $2.loc); }
    | operands expression %prec OPERAND_END { statement_add(as, OPERAND_VALUE, NULL, &$2); }
    | operands expression base              { statement_add(as, OPERAND_MEMORY, $3.symbol, &$2); }
    | operands base                         { statement_add(as, OPERAND_MEMORY, $2.symbol, &(Value){.loc = $2.loc}); }
    | operands expression ':' expression %prec OPERAND_END { statement_add_repeated(as, &$2, &$4); }
    | operands STRING                       { statement_add_text(as, OPERAND_STRING, $2.text, $2.loc); }
    | operands TAG                          { statement_add_text(as, OPERAND_TAG, $2.text, $2.loc); }
    ;

base
    : BASE
    | '(' REGISTER ')' { $$ = (Word){$2.symbol, $1}; }
    ;

expression
    : VALUE
    | '(' expression ')'                { $$ = $2; $$.loc = $1; }
    | RELOCATION '(' expression ')'     { $$ = expr_relocated(as, &$1, &$3); }
    | '-' expression %prec '~'          { $$ = expr_negate(as, &$2, $1); }
    | LEADING_MINUS expression          { $$ = expr_negate(as, &$2, $1); }
    | '+' expression %prec '~'          { $$ = $2; dialect_note(as, CONSTRUCT_LOOSE_NUMBER, $1); }
    | LEADING_PLUS expression           { $$ = $2; }
    | '~' expression                    { $$ = expr_invert(as, &$2, $1); }
    | '!' expression                    { Value zero = {.loc = $1}; BINARY(NOT, zero, $2, $$); }
    | expression '+' expression         { BINARY(ADD, $1, $3, $$); }
    | expression '-' expression         { BINARY(SUBTRACT, $1, $3, $$); }
    | expression '*' expression         { BINARY(MULTIPLY, $1, $3, $$); }
    | expression '/' expression         { BINARY(DIVIDE, $1, $3, $$); }
    | expression '%' expression         { BINARY(REMAINDER, $1, $3, $$); }
    | expression SHIFT_LEFT expression  { BINARY(SHIFT_LEFT, $1, $3, $$); }
    | expression SHIFT_RIGHT expression { BINARY(SHIFT_RIGHT, $1, $3, $$); }
    | expression '&' expression         { BINARY(AND, $1, $3, $$); }
    | expression '|' expression         { BINARY(OR, $1, $3, $$); }
    | expression '^' expression         { BINARY(XOR, $1, $3, $$); }
    | expression EQUAL expression       { BINARY(EQUAL, $1, $3, $$); }
    | expression NOT_EQUAL expression   { BINARY(NOT_EQUAL, $1, $3, $$); }
    | expression '<' expression         { BINARY(LESS, $1, $3, $$); }
    | expression '>' expression         { BINARY(GREATER, $1, $3, $$); }
    | expression AT_MOST expression     { BINARY(AT_MOST, $1, $3, $$); }
    | expression AT_LEAST expression    { BINARY(AT_LEAST, $1, $3, $$); }
    | expression BOTH expression        { BINARY(BOTH, $1, $3, $$); }
    | expression EITHER expression      { BINARY(EITHER, $1, $3, $$); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Assembler *as) {
    (void)context;
    statement_syntax_error(as);
    return 0;
}
