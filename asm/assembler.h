// The state of one pass over a source file, shared by the assembler's parts.
//
// Text flows through input.c (files and macro expansions), lexer.l and parser.y. Each statement
// then goes to directive.c or match.c, which put bytes in sections. A value that is not known yet
// leaves a Fixup, and fixup.c settles it at the end or turns it into a relocation for the linker.
#pragma once

#include "asm/assemble.h"
#include "common/capacity.h"

typedef struct Assembler Assembler;
typedef struct AsmSection AsmSection;
typedef struct Directive Directive;
typedef struct Macro Macro;
typedef struct Pseudo Pseudo;
typedef struct Symbol Symbol;

// A place in the source. `origin` indexes Assembler.origins.
typedef struct {
    uint32_t origin, line, column;
} Loc;

// A file, or one expansion of a macro, and what brought it in.
typedef struct {
    uint32_t file; // indexes Assembler.files
    Loc parent;    // line 0 for the main file
    const char *macro;
} Origin;

// A preprocessor's line marker starts a new AsmFile over the same Source.
typedef struct {
    Source *source;
    const char *name;
    int32_t line_shift;
    uint32_t table_index; // its number in the line table
} AsmFile;

// What a word means at the start of a statement, or wherever it stands if it is an .eqv.
typedef struct {
    bool is_instruction;
    InsnId instruction;
    const Pseudo *pseudos;
    uint32_t pseudo_count;
    const Directive *directive;
    Macro *macros;
    Text eqv;
    Construct construct; // what using the mnemonic or directive shows
} Meaning;

typedef enum {
    SYMBOL_UNDEFINED,
    SYMBOL_ADDRESS,  // `value` bytes into `section`
    SYMBOL_CONSTANT, // `value`
    SYMBOL_ALIAS,    // `alias` + `value`, where the alias was not defined yet
    SYMBOL_COMMON,   // `size` bytes that the linker allocates, aligned to `value`
    SYMBOL_REGISTER, // register `value`
} SymbolKind;

// Every distinct word in the source has one of these.
struct Symbol {
    const char *name;
    Meaning *meaning;
    union {
        AsmSection *section;
        Symbol *alias;
    };
    int64_t value;
    Loc defined_at;
    uint32_t size;
    uint32_t index; // in the ELF symbol table
    uint8_t kind;
    uint8_t type : 4, visibility : 4;
    bool global : 1, weak : 1, declared_local : 1, near_gp : 1;
    bool assigned : 1;      // by "=" or .set, so it may be set again
    bool reassigned : 1;    // and it has been
    bool temporary : 1;     // it has no name that the programmer gave
    bool in_chain : 1;      // of the aliases being resolved
    bool botched : 1;       // its definition had a mistake, so its uses are not blamed
    bool relocated : 1;     // a relocation names it
    bool called : 1;        // by jal or bal
    bool address_taken : 1; // by la, or by hand with %lo
    bool wanted_early : 1;  // it was used before its definition, and a constant would have mattered
    bool measured_early : 1; // and so would its place in a section
};

// What a symbol stood for before it was set again.
typedef struct {
    Symbol *symbol;
    Symbol was;
} FirstValue;

enum { SHORT_WORD = 8, RECENT_WORD_BITS = 9 };
typedef struct {
    uint64_t letters;
    Symbol *symbol;
} RecentWord;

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

// A hole in a section. `type` is an R_MIPS_ number, or R_MIPS_NONE for plain data of `size` bytes.
typedef struct {
    Symbol *symbol;
    union {
        Symbol *minus;
        Symbol
            *written; // once it is a relocation: what the source named, where `symbol` is a section
    };
    int32_t addend;
    uint32_t offset;
    Loc loc;
    uint8_t type, size;
    bool may_grow; // it is a branch that could be rewritten around a j
} Fixup;

// One row of the DWARF line table.
typedef struct {
    uint32_t file, line, column;
    bool is_statement, ends_prologue;
} LinePoint;

typedef struct {
    Buffer program;
    uint32_t offset;
    LinePoint last; // its file is 0 until the first row
} LineSequence;

typedef struct {
    uint32_t offset;
    Loc loc;
} CodePlace;

struct AsmSection {
    const char *name;
    uint32_t type, flags, align, entry_size;
    bool fixed;
    uint32_t address; // if `fixed`
    Buffer bytes;     // an SHT_NOBITS section uses only the count
    Symbol symbol;
    VEC(Fixup) fixups; // once they are settled, only those for the linker remain
    LineSequence lines;
    Words branches;  // for each fixup that may grow, its number among all the file's branches
    Words jump_runs; // offsets at which a j or b has another after it
    VEC(CodePlace) sums_with_ra;
    uint32_t index; // in the ELF file
};

typedef enum { INPUT_FILE, INPUT_MACRO, INPUT_REPEAT, INPUT_EQV } InputKind;

// In an expansion, the text from `offset` to the end of its line stands `columns` too far right.
typedef struct {
    uint32_t offset;
    int32_t columns;
} ColumnShift;

// Text that is being read. The newest is at the top of Assembler.inputs.
typedef struct {
    InputKind kind;
    const char *text;
    uint32_t size;
    uint32_t offset; // of the next token
    uint32_t fed;    // how much the scanner has been given
    uint32_t feed_size;
    uint32_t origin, line, line_start, first_line;
    uint32_t conditional_depth; // when it began
    Loc pushed_at;
    LinePoint called_from; // for a macro: the line that the line table gives its code
    const void *owner;     // the Macro or .eqv Symbol that it expands
    uint64_t repeats_left;
    const Text *next_item; // for .irp: the argument of the next repetition
    Buffer expansion;      // these two are reused by each expansion at this depth
    VEC(ColumnShift) shifts;
} Input;

// What .set push saves.
typedef struct {
    bool noreorder, noat, soft_float;
    uint32_t at;
    Architecture architecture;
} Modes;

enum { MAX_OPERANDS = 12 };

typedef struct {
    Symbol *head;
    const Directive *list; // if its operands are data, emitted one by one
    Loc loc;
    LinePoint point;
    uint32_t count;
    bool failed;
    bool has_doubled_comma; // to GNU as, an operand left out
    bool follows_semicolon;
    char after_comma_and_hash; // what starts a comment that directly follows a comma, or 0
    Operand operands[MAX_OPERANDS];
} Statement;

typedef struct {
    Loc loc;
    bool taken, has_else;
} Conditional;

typedef enum {
    LISTED_DATA,
    LISTED_INSTRUCTION,
    LISTED_SLOT_NOP,
    LISTED_HAZARD_NOP,
    LISTED_MOVED
} ListedKind;

typedef struct {
    ListedKind kind;
    Loc loc;
    const Symbol *head;
    const AsmSection *section;
    uint32_t offset, size;
    bool under_noat;
} Listed;

typedef struct {
    DialectNotes notes;
    Construct *of_pseudo; // for each row of pseudo.def
    Compat so_far;
    bool assumed[COMPAT_GNU + 1], assumed_not_gnu;
} Dialect;

// The last instruction, with what it takes to lift it out again and move it into a delay slot.
typedef struct {
    bool movable;
    Insn insn;
    LinePoint point;
    LineSequence lines_before;
    uint32_t fixups_before;
} Previous;

typedef struct {
    const char *folder, *name;
} TableFile;
typedef VEC(TableFile) TableFiles;

// What one pass leaves for the next. See assemble.c.
typedef struct {
    uint32_t number;
    const Assembler *pass;
    Buffer far_branches; // a flag for each branch
    Words leb128_sizes;
} Hindsight;

struct Assembler {
    Arena *arena;
    Diag *diag;
    const AsmOptions *options;
    Hindsight hindsight;
    bool needs_another_pass;
    bool stopped; // by a limit

    void *scanner;
    Input *inputs, *input;
    VEC(AsmFile) files;
    VEC(Origin) origins;
    Strings included;
    Map included_paths; // the same, to look up
    bool lacks_include; // so an unknown word may well be one of its macros
    bool follows_line_markers;
    uint64_t expanded_bytes;
    uint32_t expansion_count;
    VEC(Conditional) conditionals;
    bool lacks_if; // one had a mistake, so an .endif may well be its
    int last_token;
    uint32_t open_parentheses;
    Buffer scratch;

    Map names;
    RecentWord recent_words[1 << RECENT_WORD_BITS];
    VEC(Symbol *) symbols;
    VEC(Symbol *) unplaced_labels; // they move if the next thing is aligned
    VEC(FirstValue) first_values;
    Symbol *dot;

    Statement statement;
    const Directive *open_list; // a line of bare values continues it

    Map section_names;
    VEC(AsmSection *) sections;
    AsmSection *section, *previous_section;
    VEC(AsmSection *) section_stack;
    AsmSection *classroom_sections[4]; // where .text, .data, .ktext and .kdata each left off
    bool no_auto_align;
    uint64_t total_size;
    uint32_t leb128_count;

    Modes modes;
    VEC(Modes) mode_stack;
    AbiCalls abicalls;
    uint32_t fp_abi;
    bool compiled, uses_floating_point, uses_noreorder, has_kernel_text;
    bool warned_of_noat, warned_of_ra_pair, warned_of_dead_code;

    bool watches_instructions; // some option needs a look at each one
    bool allowed[I_COUNT], allows_nop;
    bool in_delay_slot;
    Previous previous;
    Uses late_results;    // MIPS I: registers that the next instruction cannot read yet
    uint32_t hi_lo_delay; // MIPS I: instructions to go before HI or LO may be written
    uint32_t branch_count;
    const AsmSection *jump_section; // the last statement that was a j or b
    uint32_t jump_start, jump_end;

    Map table_file_names;
    TableFiles source_table, compiler_table;
    bool has_compiler_lines;
    bool loc_is_statement;
    const char *compiled_from; // the name that a compiler's .file gives

    Dialect dialect;
    bool names_at, uses_scratch, has_begun_frame;
    bool has_low_data; // some section has a fixed address below 0x8000
    bool keeps_listed;
    VEC(Listed) listed;
};

static inline int64_t wrapping_add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t wrapping_subtract(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline AsmFile *file_of(const Assembler *as, uint32_t origin) {
    return &as->files.items[as->origins.items[origin].file];
}

static inline bool section_is_code(const AsmSection *section) {
    return section->flags & SHF_EXECINSTR;
}

static inline bool value_is_constant(const Value *value) {
    return !value->symbol && !value->minus && value->kind == VALUE_INTEGER;
}

static inline bool is_eqv(const Symbol *word) {
    return word->meaning && word->meaning->eqv.start;
}

// Whether it is a mnemonic, a directive or a macro.
static inline bool is_head(const Symbol *word) {
    return word->meaning && !word->meaning->eqv.start;
}

// A compiler's driver reuses the name of its temporary file, so those lines are no use to anyone.
static inline bool source_is_temporary(const Assembler *as) {
    return as->compiled && as->options->has_gnu_flags;
}

static inline bool is_gpr(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && operand->reg < REG_F0;
}
