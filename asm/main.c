// mas: reads the options, assembles one file, and writes what was asked for.
#include "asm/assemble.h"
#include "common/cli.h"
#include "common/output.h"

#include <errno.h>

enum {
    OUTPUT = OPTION_FIRST_FREE,
    INCLUDE,
    DEFINE,
    DEPENDENCIES,
    LITTLE,
    BIG,
    ARCHITECTURE,
    DELAY_SLOTS,
    LISTING,
    FIELDS,
    EXPORT,
    ALLOW,
    COMPAT,
    COMPACT,
    SANDBOX,
    MAX_MEMORY,
    MAX_OUTPUT,
    REFERENCE,
    NO_WARNINGS,
    FATAL_WARNINGS,
    // From here on they are GNU as's.
    ABI,
    SHORT_MIPS1,
    SHORT_MIPS32,
    SHORT_MIPS32R2,
    PIC,
    NON_PIC,
    FPXX,
    FP32,
    SOFT_FLOAT,
    NAN_ENCODING,
    IGNORED,
};

static const Option options[] = {
    {OUTPUT, "o", TAKES_VALUE, "-o FILE", "The object to write; FILE.o here by default"},
    {INCLUDE, "I", TAKES_VALUE, "-I DIR", "Also look there for included files"},
    {DEFINE, "defsym", TAKES_VALUE, "--defsym NAME=VALUE", "Define a constant"},
    {DEPENDENCIES, "MD", TAKES_VALUE, "--MD FILE", "Write the dependencies for Make"},
    {LITTLE, "EL", TAKES_NOTHING, "-EL, -EB", "Little-endian (the default) or big-endian"},
    {BIG, "EB", TAKES_NOTHING},
    {ARCHITECTURE, "march", TAKES_VALUE, "-march=mips1|mips32|mips32r2",
     "The instruction set; mips32r2 by default"},
    {DELAY_SLOTS, "delay-slots", TAKES_VALUE, "--delay-slots=" DELAY_SLOT_CHOICES,
     "The default is nop; none is as in SPIM and MARS"},
    {LISTING, "listing", TAKES_OPTIONAL_VALUE, "--listing[=FILE]",
     "Show each line beside its words and holes"},
    {FIELDS, "fields", TAKES_NOTHING, "--fields",
     "In the listing, add bit fields and addressing modes"},
    {EXPORT, "export", TAKES_VALUE, "--export=NAME,...", "Make exactly these names global"},
    {ALLOW, "allow", TAKES_VALUE, "--allow=MNEMONIC,...", "Refuse any other machine instruction"},
    {COMPAT, "compat", TAKES_VALUE, "--compat=" COMPAT_CHOICES,
     "Say which tool the source was written for"},
    {COMPACT, "compact", TAKES_NOTHING, "--compact",
     "Reach each label in one word; link all below 0x8000"},
    {SANDBOX, "sandbox", TAKES_NOTHING, "--sandbox",
     "Read no file but the source and those below an -I"},
    {MAX_MEMORY, "max-memory", TAKES_VALUE, "--max-memory SIZE", "Refuse a program that is larger"},
    {MAX_OUTPUT, "max-output", TAKES_VALUE, "--max-output BYTES",
     "Leave out the messages past about this many"},
    {NO_WARNINGS, "W", TAKES_NOTHING, "-W", "Show no warnings"},
    {FATAL_WARNINGS, "fatal-warnings", TAKES_NOTHING, "--fatal-warnings",
     "Fail if there is a warning"},
    {REFERENCE, "reference", TAKES_NOTHING, "--reference", "List the instructions and directives"},

    // What gcc and clang pass.
    {NO_WARNINGS, "no-warn", TAKES_NOTHING},
    {ABI, "mabi", TAKES_VALUE},
    {SHORT_MIPS1, "mips1", TAKES_NOTHING},
    {SHORT_MIPS32, "mips32", TAKES_NOTHING},
    {SHORT_MIPS32R2, "mips32r2", TAKES_NOTHING},
    {PIC, "KPIC", TAKES_NOTHING},
    {PIC, "call_shared", TAKES_NOTHING},
    {NON_PIC, "call_nonpic", TAKES_NOTHING},
    {FPXX, "mfpxx", TAKES_NOTHING},
    {FP32, "mfp32", TAKES_NOTHING},
    {SOFT_FLOAT, "msoft-float", TAKES_NOTHING},
    {NAN_ENCODING, "mnan", TAKES_VALUE},
    {IGNORED, "O", TAKES_OPTIONAL_VALUE},
    {IGNORED, "g", TAKES_OPTIONAL_VALUE},
    {IGNORED, "G", TAKES_VALUE},
    {IGNORED, "v", TAKES_NOTHING},
    {IGNORED, "32", TAKES_NOTHING},
    {IGNORED, "gdwarf-2", TAKES_NOTHING},
    {IGNORED, "gdwarf-3", TAKES_NOTHING},
    {IGNORED, "gdwarf-4", TAKES_NOTHING},
    {IGNORED, "gdwarf-5", TAKES_NOTHING},
    {IGNORED, "mtune", TAKES_VALUE},
    {IGNORED, "mno-shared", TAKES_NOTHING},
    {IGNORED, "non_shared", TAKES_NOTHING},
    {IGNORED, "mhard-float", TAKES_NOTHING},
    {IGNORED, "mdouble-float", TAKES_NOTHING},
    {IGNORED, "mgp32", TAKES_NOTHING},
    {IGNORED, "modd-spreg", TAKES_NOTHING},
    {IGNORED, "mno-odd-spreg", TAKES_NOTHING},
    {IGNORED, "no-mips16", TAKES_NOTHING},
    {IGNORED, "mno-micromips", TAKES_NOTHING},
    {IGNORED, "no-mdebug", TAKES_NOTHING},
    {IGNORED, "xgot", TAKES_NOTHING},
    {IGNORED, "noexecstack", TAKES_NOTHING},
};

static const Command command = {
    "Usage: mas [options] FILE.s\n"
    "Assemble MIPS32 source, written for SPIM, MARS or GNU as, into an ELF object.\n"
    "With no file, or with -, read standard input.\n",
    "  mas main.s                      write main.o\n"
    "  mas --listing --fields main.s   see what each line became\n"
    "  mas --export=sort student.s     let a grader's main call sort\n",
    options,
    COUNT_OF(options),
};

typedef struct {
    Diag *diag;
    AsmOptions assembly;
    const char *input, *output, *dependencies, *listing;
    bool wants_fields, wants_reference, fatal_warnings;
} Request;

static bool add_definition(Request *request, const char *text) {
    Arena *arena = request->diag->arena;
    const char *equals = strchr(text, '=');
    char *end = NULL;
    errno = 0;
    const int64_t value = equals ? strtoll(equals + 1, &end, 0) : 0;
    if (!equals || equals == text || end == equals + 1 || *end || errno) {
        return diag_error(request->diag, "--defsym needs NAME=NUMBER, not '%s'", text);
    }
    vec_add(arena, &request->assembly.definitions,
            (Definition){arena_copy(arena, text, (size_t)(equals - text)), value});
    return true;
}

static bool take_option(void *context, int32_t id, const char *value) {
    Request *request = context;
    AsmOptions *assembly = &request->assembly;
    Diag *diag = request->diag;
    uint32_t choice = 0;
    assembly->has_gnu_flags |= id >= ABI;
    bool valid = true;
    switch (id) {
    case OPTION_OPERAND:
        valid = !request->input || diag_error(diag,
                                              "mas takes one source file, and '%s' is a second; "
                                              "assemble each, then link them with mld",
                                              value);
        request->input = value;
        break;
    case OUTPUT: request->output = value; break;
    case INCLUDE: vec_add(diag->arena, &assembly->include_folders, value); break;
    case DEFINE: return add_definition(request, value);
    case DEPENDENCIES: request->dependencies = value; break;
    case LITTLE:
    case BIG: assembly->big_endian = id == BIG; break;
    case ARCHITECTURE:
        valid = cli_choice(diag, "-march", value, "mips1|mips32|mips32r2", &choice);
        assembly->architecture = choice;
        break;
    case SHORT_MIPS1:
    case SHORT_MIPS32:
    case SHORT_MIPS32R2: assembly->architecture = id - SHORT_MIPS1; break;
    case DELAY_SLOTS:
        valid = cli_choice(diag, "--delay-slots", value, DELAY_SLOT_CHOICES, &choice);
        assembly->delay_slots = choice;
        break;
    case LISTING: request->listing = value ? value : "-"; break;
    case FIELDS: request->wants_fields = true; break;
    case EXPORT:
        assembly->restricts_exports = true;
        strings_split(diag->arena, &assembly->exports, value, ", ");
        break;
    case ALLOW:
        assembly->restricts_instructions = true;
        strings_split(diag->arena, &assembly->allowed_instructions, value, ", ");
        break;
    case COMPAT: return cli_compat(diag, value, &assembly->compat);
    case COMPACT: assembly->compact = true; break;
    case SANDBOX: assembly->sandbox = true; break;
    case MAX_MEMORY:
        valid = cli_number(diag, "--max-memory", value, MAX_SECTION_SIZE, &assembly->max_memory);
        cli_limit_build(diag, assembly->max_memory);
        break;
    case MAX_OUTPUT: return cli_number(diag, "--max-output", value, UINT64_MAX, &diag->most_bytes);
    case REFERENCE: request->wants_reference = true; break;
    case NO_WARNINGS: diag->no_warnings = true; break;
    case FATAL_WARNINGS: request->fatal_warnings = true; break;
    case ABI: return cli_choice(diag, "-mabi", value, "32|o32", &choice);
    case NAN_ENCODING: return cli_choice(diag, "-mnan", value, "legacy", &choice);
    case PIC: assembly->abicalls = ABICALLS_PIC; break;
    case NON_PIC: assembly->abicalls = ABICALLS_FIXED; break;
    case FPXX: assembly->fp_abi = Val_GNU_MIPS_ABI_FP_XX; break;
    case FP32: assembly->fp_abi = Val_GNU_MIPS_ABI_FP_DOUBLE; break;
    case SOFT_FLOAT: assembly->fp_abi = Val_GNU_MIPS_ABI_FP_SOFT; break;
    default: break;
    }
    return valid;
}

static const char *default_output(Arena *arena, const char *input) {
    const char *name = same_text(input, "-") ? "a" : file_base_name(input);
    const char *dot = strrchr(name, '.');
    return arena_printf(arena, "%.*s.o",
                        (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

// Make has an escape for some of the characters that it treats specially, and none for the rest.
static bool add_make_name(Diag *diag, Buffer *rule, const char *name, bool is_target) {
    if (strpbrk(name, "\n\r\t;=|\\") || name[0] == '~' ||
        (strchr(name, '(') && ends_with(name, ")"))) {
        return diag_error(
            diag, "--MD cannot name '%s' in a way that Make would read as a file name; rename it",
            name);
    }
    for (; *name; name++) {
        const bool escaped = strchr(" #:*?[", *name) || (*name == '%' && is_target);
        buffer_printf(diag->arena, rule, "%s%c", *name == '$' ? "$" : escaped ? "\\" : "", *name);
    }
    return true;
}

// The empty rules keep Make going when an included file is removed.
static bool make_rules(const Request *request, const Strings *inputs, Buffer *rules) {
    Diag *diag = request->diag;
    bool valid = add_make_name(diag, rules, request->output, true);
    buffer_printf(diag->arena, rules, ":");
    vec_each (input, inputs) {
        if (!same_text(*input, "-")) {
            buffer_printf(diag->arena, rules, " ");
            valid = valid && add_make_name(diag, rules, *input, false);
        }
    }
    buffer_printf(diag->arena, rules, "\n");
    for (uint32_t i = 1; valid && i < inputs->count; i++) {
        add_make_name(diag, rules, inputs->items[i], true);
        buffer_printf(diag->arena, rules, ":\n");
    }
    return valid;
}

static bool write_outputs(const Request *request, Assembly *result) {
    Diag *diag = request->diag;
    Strings inputs = {0};
    Buffer rules = {0};
    vec_add(diag->arena, &inputs, request->input);
    vec_each (path, &result->included) {
        vec_add(diag->arena, &inputs, *path);
    }
    if (request->dependencies && !make_rules(request, &inputs, &rules)) {
        return false;
    }
    Outputs outputs = {0};
    if (request->listing) {
        vec_add(diag->arena, &outputs,
                (Output){request->listing, OUTPUT_LISTING, buffer_bytes(&result->listing)});
    }
    if (request->dependencies) {
        vec_add(diag->arena, &outputs,
                (Output){request->dependencies, OUTPUT_RULES, buffer_bytes(&rules)});
    }
    vec_add(
        diag->arena, &outputs,
        (Output){request->output, OUTPUT_OBJECT, .writer = elf_write, .context = &result->object});
    return outputs_are_safe(diag, &outputs, &inputs) && outputs_write(diag, &outputs);
}

static bool serve(Request *request) {
    Diag *diag = request->diag;
    if (request->wants_reference) {
        Buffer page = {0};
        assembler_reference(diag->arena, &page);
        return output_save(diag, "-", buffer_bytes(&page));
    }
    request->input = request->input ? request->input : "-";
    request->output =
        request->output ? request->output : default_output(diag->arena, request->input);
    request->listing = !request->listing && request->wants_fields ? "-" : request->listing;
    request->assembly.listing = request->wants_fields ? LISTING_WITH_FIELDS
                                : request->listing    ? LISTING_PLAIN
                                                      : LISTING_NONE;
    if (request->assembly.sandbox) {
        const Strings inputs = {.items = &request->input, .count = 1};
        diag->readable =
            access_for_sources(diag->arena, &inputs, &request->assembly.include_folders);
    }
    Bytes source;
    Assembly result;
    const char *name = same_text(request->input, "-") ? "<stdin>" : request->input;
    if (!file_load(diag, request->input, &source) ||
        !assemble(diag, &request->assembly, name, source, &result)) {
        return false;
    }
    if (request->fatal_warnings && diag->state.warnings) {
        return diag_error(diag, "there were warnings, and --fatal-warnings was given");
    }
    return write_outputs(request, &result);
}

static int run(Diag *diag, int argc, char **argv) {
    Request request = {.diag = diag, .assembly = ASM_DEFAULTS};
    int rest = 0;
    CliResult result = cli_parse(diag, &command, argc, argv, take_option, &request, NULL, &rest);
    for (; result == CLI_RUN && rest < argc; rest++) {
        result = take_option(&request, OPTION_OPERAND, argv[rest]) ? CLI_RUN : CLI_FAILED;
    }
    return result == CLI_ANSWERED || (result == CLI_RUN && serve(&request)) ? 0 : 1;
}

int main(int argc, char **argv) {
    return cli_main("mas", 1, run, argc, argv);
}
