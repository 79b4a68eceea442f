// Directives that choose the section.
#include "asm/directives/directive.h"
#include "asm/object/section.h"
#include "asm/source/message.h"

enum { TEXT, DATA, KERNEL_TEXT, KERNEL_DATA };

// With an address, the rest goes in a section of its own that the linker puts exactly there.
// A later ".data" with none carries on after it, as in SPIM and MARS.
static void enter_classroom_section(Assembler *as, const Directive *directive) {
    AsmSection **current = &as->sections->classroom[directive->variant];
    const uint32_t address =
        (uint32_t)directive_number(as, 0, "the address", INT32_MIN, UINT32_MAX, 0);
    if (as->statement->count && !as->statement->failed) {
        const Loc loc = as->statement->operands[0].value.loc;
        *current = section_named(
            as, arena_printf(as->arena, "%s" FIXED_SECTION_TAG "%08x", directive->name, address));
        if ((*current)->bytes.count) {
            statement_error(as, loc, "this file has already put something at 0x%08x", address);
        } else if (section_is_code(*current) && address % 4 != 0) {
            statement_error(as, loc, "the address of code must be a multiple of 4");
        }
        as->sections->has_low_data |= address <= INT16_MAX && !section_is_code(*current);
        (*current)->fixed = true;
        (*current)->address = address;
    }
    as->sections->has_kernel_text |= directive->variant == KERNEL_TEXT;
    section_switch(as, *current ? *current : section_named(as, directive->name));
}

static const char *usual_name(const char *name) {
    return same_text(name, ".rdata") ? ".rodata" : name;
}

static void enter_own_section(Assembler *as, const Directive *directive) {
    section_switch(as, section_named(as, usual_name(directive->name)));
}

static uint32_t parse_flags(Assembler *as, const Operand *letters) {
    // G (a section group) is ignored: C puts only weak symbols and debugging data in groups, so
    // keeping every object's copy does no harm.
    static const char known[] = "awxMSTeRG";
    static const uint32_t flags[] = {
        SHF_ALLOC, SHF_WRITE, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_TLS, SHF_EXCLUDE, 0, 0};
    uint32_t result = 0;
    for (uint32_t i = 0; i < letters->text.length; i++) {
        const char *found = memchr(known, letters->text.start[i], sizeof known - 1);
        if (found) {
            result |= flags[found - known];
        } else {
            statement_error(as, letters->value.loc, "the section flag '%c' is not supported",
                            letters->text.start[i]);
        }
    }
    return result;
}

static uint32_t parse_type(Assembler *as, const Operand *tag, uint32_t usual) {
    static const struct {
        const char *name;
        uint32_t type;
    } types[] = {{"nobits", SHT_NOBITS},
                 {"note", SHT_NOTE},
                 {"init_array", SHT_INIT_ARRAY},
                 {"fini_array", SHT_FINI_ARRAY},
                 {"preinit_array", SHT_PREINIT_ARRAY},
                 {"0x7000001e", SHT_MIPS_DWARF}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_is(directive_tag(tag), types[i].name)) {
            return types[i].type;
        }
    }
    if (!text_is(directive_tag(tag), "progbits")) {
        statement_error(
            as, tag->value.loc,
            "this section type is not supported; the usual ones are @progbits and @nobits");
    }
    return usual == SHT_NOBITS ? SHT_PROGBITS : usual;
}

// The other tools believe what these sections say, down to which file's lines to quote.
static const char *defused_name(Assembler *as, const char *name) {
    const bool is_believed =
        strstr(name, "mipskit") || (strstr(name, "debug") && !same_text(name, COMPILER_SECTION));
    return as->options->sandbox && is_believed ? arena_printf(as->arena, ".ignored%s", name) : name;
}

static void enter_section(Assembler *as, const Directive *directive) {
    (void)directive;
    const Statement *statement = as->statement;
    const Operand *operands = statement->operands;
    const uint32_t known_before = as->sections->all.count;
    const char *name = arena_copy(as->arena, operands[0].text.start, operands[0].text.length);
    AsmSection *section = section_named(as, defused_name(as, usual_name(name)));
    if (as->sections->all.count > known_before && statement->count > 1) {
        section->flags |= parse_flags(as, &operands[1]);
        section->type =
            statement->count > 2 ? parse_type(as, &operands[2], section->type) : section->type;
        section->align = section_is_code(section) ? 4 : 1;
        if (section->flags & SHF_MERGE) {
            section->entry_size =
                (uint32_t)directive_number(as, 3, "the size of an entry", 1, 256, 1);
        }
    }
    section_switch(as, section);
}

static void push_section(Assembler *as, const Directive *directive) {
    vec_add(as->arena, &as->sections->stack, as->sections->current);
    enter_section(as, directive);
}

static void pop_section(Assembler *as, const Directive *directive) {
    if (as->sections->stack.count == 0) {
        statement_error(as, as->statement->loc, "%s has no .pushsection before it",
                        directive->name);
    } else {
        section_switch(as, as->sections->stack.items[--as->sections->stack.count]);
    }
}

static void previous_section(Assembler *as, const Directive *directive) {
    (void)directive;
    section_switch(as, as->sections->previous);
}

#define CLASSROOM(name, which, help)                                                               \
    {                                                                                              \
        name, "[address]", help, "|v", enter_classroom_section, .variant = (which),                \
                                                                .allows_colon = true               \
    }
#define NAMED(name, help)                                                                          \
    { name, "", help, "", .run = enter_own_section }

static const Directive rows[] = {
    CLASSROOM(".text", TEXT,
              "Code. A file starts here. With an address, what follows goes exactly there."),
    CLASSROOM(".data", DATA, "Variables."),
    CLASSROOM(".ktext", KERNEL_TEXT, "Kernel code: the exception handler."),
    CLASSROOM(".kdata", KERNEL_DATA, "Kernel variables."),
    NAMED(".rdata", "Constants."),
    NAMED(".rodata", NULL),
    NAMED(".bss", "Variables that start as zero, and take no room in the file."),
    NAMED(".sdata", "Variables within reach of $gp."),
    NAMED(".sbss", "Zeroed variables within reach of $gp."),
    {".section", "name[, \"flags\"[, @type[, entry size]]]", "Any section, as in GNU as.", "s|sx*",
     enter_section, .takes_section_name = true},
    {".pushsection", "name...", "As .section, remembering the current one.", "s|sx*", push_section,
     .takes_section_name = true},
    {".popsection", "", "Go back to the section that .pushsection left.", "", .run = pop_section},
    {".previous", "", "Go back to the section before this one.", "", .run = previous_section},
};

const DirectiveGroup section_directives = {"Sections", rows, COUNT_OF(rows)};
