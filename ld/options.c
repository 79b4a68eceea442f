// mld's options: its own, and those that gcc and clang pass to any linker.
#include "ld/options.h"

#include <ctype.h>

enum {
    OUTPUT = OPTION_FIRST_FREE,
    FOLDER,
    LIBRARY,
    STATIC,
    PREFER_STATIC,
    PREFER_SHARED,
    WHOLE_ARCHIVE,
    NO_WHOLE_ARCHIVE,
    SHARED,
    SONAME,
    NO_UNDEFINED,
    ENTRY,
    REQUIRE,
    TEXT_ADDRESS,
    DATA_ADDRESS,
    STRIP_ALL,
    STRIP_DEBUG,
    FORMAT,
    MAP,
    PRINT_MAP,
    EXPLAIN,
    EXPLAIN_SYMBOL,
    HTML,
    COMPAT,
    LITTLE_ENDIAN_ORDER,
    BIG_ENDIAN_ORDER,
    MACHINE,
    KEYWORD,
    SCRIPT,
    LINUX_DYNAMIC,
    HARMLESS, // it changes nothing that a static program does
};

static const Option options[] = {
    {OUTPUT, "o", TAKES_VALUE, "-o FILE", "Write the program to FILE (default: a.out)"},
    {FOLDER, "L", TAKES_VALUE, "-L DIR", "Look in DIR for libraries"},
    {LIBRARY, "l", TAKES_VALUE, "-l NAME", "Use libNAME.so, or else libNAME.a"},
    {STATIC, "static", TAKES_NOTHING, "-static", "Use no shared libraries"},
    {SHARED, "shared", TAKES_NOTHING, "-shared", "Make a library that mrun links at load time"},
    {SONAME, "soname", TAKES_VALUE, "-soname NAME", "The name by which programs will ask for it"},
    {NO_UNDEFINED, "no-undefined", TAKES_NOTHING, "--no-undefined",
     "Leave no undefined symbol for the loader"},
    {WHOLE_ARCHIVE, "whole-archive", TAKES_NOTHING, "--[no-]whole-archive",
     "Link every member of the archives that follow"},
    {REQUIRE, "u", TAKES_VALUE, "-u SYMBOL", "Link the archive member that defines SYMBOL"},
    {ENTRY, "e", TAKES_VALUE, "-e SYMBOL", "Start there, with no start-up routine"},
    {TEXT_ADDRESS, "Ttext", TAKES_VALUE, "-Ttext=ADDR",
     "Put the text at ADDR (hex; default 0x00400000)"},
    {DATA_ADDRESS, "Tdata", TAKES_VALUE, "-Tdata=ADDR",
     "Put the data at ADDR (hex; default 0x10010000)"},
    {FORMAT, "oformat", TAKES_VALUE, "--oformat=" OUTPUT_FORMAT_CHOICES,
     "Other than elf: memory images, FILE.text and FILE.data"},
    {STRIP_ALL, "s", TAKES_NOTHING, "-s", "Leave out the symbols and source lines"},
    {STRIP_DEBUG, "S", TAKES_NOTHING, "-S", "Leave out the source lines only"},
    {LITTLE_ENDIAN_ORDER, "EL", TAKES_NOTHING, "-EL, -EB",
     "Insist on a byte order (default: the inputs')"},
    {EXPLAIN, "explain", TAKES_OPTIONAL_VALUE, "--explain[=FILE]",
     "Explain placement, resolution and each relocation"},
    {EXPLAIN_SYMBOL, "explain-symbol", TAKES_VALUE, "--explain-symbol=NAME,...",
     "Explain only what concerns these symbols"},
    {HTML, "html", TAKES_VALUE, "--html FILE", "The explanation as an interactive page"},
    {COMPAT, "compat", TAKES_VALUE, "--compat=" COMPAT_CHOICES,
     "The tool that the program was written for"},
    {MAP, "Map", TAKES_VALUE, "-Map FILE", "List the sections and symbols by address"},

    {OUTPUT, "output", TAKES_VALUE},
    {FOLDER, "library-path", TAKES_VALUE},
    {LIBRARY, "library", TAKES_VALUE},
    {ENTRY, "entry", TAKES_VALUE},
    {REQUIRE, "undefined", TAKES_VALUE},
    {STRIP_ALL, "strip-all", TAKES_NOTHING},
    {STRIP_DEBUG, "strip-debug", TAKES_NOTHING},
    {PRINT_MAP, "M", TAKES_NOTHING},
    {PRINT_MAP, "print-map", TAKES_NOTHING},
    {PREFER_STATIC, "Bstatic", TAKES_NOTHING},
    {PREFER_SHARED, "Bdynamic", TAKES_NOTHING},
    {NO_WHOLE_ARCHIVE, "no-whole-archive", TAKES_NOTHING},
    {BIG_ENDIAN_ORDER, "EB", TAKES_NOTHING},
    {MACHINE, "m", TAKES_VALUE},
    {KEYWORD, "z", TAKES_VALUE},
    {SCRIPT, "T", TAKES_VALUE},
    {SCRIPT, "script", TAKES_VALUE},
    {LINUX_DYNAMIC, "pie", TAKES_NOTHING},
    {LINUX_DYNAMIC, "dynamic-linker", TAKES_VALUE},
    {HARMLESS, "plugin", TAKES_VALUE},
    {HARMLESS, "plugin-opt", TAKES_VALUE},
    {HARMLESS, "sysroot", TAKES_VALUE},
    {HARMLESS, "hash-style", TAKES_VALUE},
    {HARMLESS, "build-id", TAKES_OPTIONAL_VALUE},
    {HARMLESS, "compress-debug-sections", TAKES_VALUE},
    {HARMLESS, "eh-frame-hdr", TAKES_NOTHING},
    {HARMLESS, "as-needed", TAKES_NOTHING},
    {HARMLESS, "no-as-needed", TAKES_NOTHING},
    {HARMLESS, "start-group", TAKES_NOTHING},
    {HARMLESS, "end-group", TAKES_NOTHING},
    {HARMLESS, "(", TAKES_NOTHING},
    {HARMLESS, ")", TAKES_NOTHING},
    {HARMLESS, "push-state", TAKES_NOTHING},
    {HARMLESS, "pop-state", TAKES_NOTHING},
    {HARMLESS, "no-pie", TAKES_NOTHING},
    {HARMLESS, "nostdlib", TAKES_NOTHING},
    {HARMLESS, "gc-sections", TAKES_NOTHING},
    {HARMLESS, "no-gc-sections", TAKES_NOTHING},
    {HARMLESS, "G", TAKES_VALUE},
    {HARMLESS, "O", TAKES_VALUE},
    {HARMLESS, "g", TAKES_NOTHING},
};

static const Command command = {
    .usage = "Usage: mld [options] FILE.o... [LIB.a...]\n"
             "Links MIPS32 object files and libraries into a program.\n",
    .examples = "  mld -o prog main.o util.o -L. -lmath     Link two objects and a library\n"
                "  mld -o prog main.o util.o --explain      Show what the linker does\n"
                "  mld -shared -o libmath.so gcd.o          Make a shared library\n"
                "  mld -o cpu --oformat=hex -e main -Ttext=0 -Tdata=0x2000 main.o\n",
    .options = options,
    .option_count = COUNT_OF(options),
};

typedef struct {
    Diag *diag;
    Request *request;
    LinkInput next; // how the inputs that follow are to be treated
    bool is_static, wants_linux_loader;
} Parser;

static bool add_input(Parser *parser, const char *name, bool searched) {
    LinkInput input = parser->next;
    input.name = name;
    input.searched = searched;
    input.static_only &= searched;
    vec_add(parser->diag->arena, &parser->request->link.inputs, input);
    return true;
}

// As in GNU ld, it is hexadecimal with or without 0x.
static bool read_address(Diag *diag, const char *option, const char *value, GivenAddress *address) {
    char *end = NULL;
    const uint64_t number = strtoull(value, &end, 16);
    if (!isxdigit((unsigned char)value[0]) || *end || number > UINT32_MAX) {
        return diag_error(diag, "%s needs a 32-bit address in hexadecimal, not '%s'", option,
                          value);
    }
    *address = (GivenAddress){true, (uint32_t)number};
    return number % 4 == 0 || diag_error(diag, "%s=%s is not a multiple of 4", option, value);
}

// The compilers pass both an emulation, "-m elf32ltsmip", and the architecture, "-mips32r2".
static bool read_machine(Parser *parser, const char *value) {
    Strings architectures = {0};
    strings_split(parser->diag->arena, &architectures, "ips1 ips2 ips32 ips32r2", " ");
    if (same_text(value, "elf32ltsmip") || same_text(value, "elf32btsmip")) {
        ByteOrder *order = &parser->request->link.byte_order;
        *order = *order != ORDER_OF_INPUTS ? *order : value[5] == 'l' ? ORDER_LITTLE : ORDER_BIG;
        return true;
    }
    return strings_contain(&architectures, value) ||
           diag_error(parser->diag, "-m%s is not supported; only 32-bit MIPS with the o32 ABI is",
                      value);
}

static bool read_keyword(Parser *parser, const char *value) {
    Strings harmless = {0};
    strings_split(parser->diag->arena, &harmless, "relro norelro now lazy noexecstack", " ");
    parser->request->link.refuses_undefined |= same_text(value, "defs");
    return same_text(value, "defs") || strings_contain(&harmless, value) ||
           diag_error(parser->diag, "the option -z %s is not supported", value);
}

static bool read_format(Parser *parser, const char *value) {
    uint32_t chosen = 0;
    const bool known = cli_choice(parser->diag, "--oformat", value, OUTPUT_FORMAT_CHOICES, &chosen);
    parser->request->link.format = (OutputFormat)chosen;
    return known;
}

static bool refuse_script(Diag *diag, const char *path) {
    diag_error(diag, "linker scripts (-T %s) are not supported", path);
    diag_help(diag, "place the sections with -Ttext=ADDR and -Tdata=ADDR");
    return false;
}

static bool handle(void *context, int32_t id, const char *value) {
    Parser *parser = context;
    Diag *diag = parser->diag;
    Request *request = parser->request;
    LinkOptions *link = &request->link;
    switch (id) {
    case OPTION_OPERAND: return add_input(parser, value, false);
    case LIBRARY: return add_input(parser, value, true);
    case TEXT_ADDRESS: return read_address(diag, "-Ttext", value, &link->text_address);
    case DATA_ADDRESS: return read_address(diag, "-Tdata", value, &link->data_address);
    case FORMAT: return read_format(parser, value);
    case COMPAT: return cli_compat(diag, value, &link->compat);
    case MACHINE: return read_machine(parser, value);
    case KEYWORD: return read_keyword(parser, value);
    case SCRIPT: return refuse_script(diag, value);
    case OUTPUT: request->output = value; break;
    case FOLDER: vec_add(diag->arena, &link->library_folders, value); break;
    case REQUIRE: vec_add(diag->arena, &link->required, value); break;
    case STATIC: parser->is_static = true; break;
    case PREFER_STATIC: parser->next.static_only = true; break;
    case PREFER_SHARED: parser->next.static_only = false; break;
    case WHOLE_ARCHIVE: parser->next.whole = true; break;
    case NO_WHOLE_ARCHIVE: parser->next.whole = false; break;
    case SHARED: link->shared = true; break;
    case SONAME: link->soname = value; break;
    case NO_UNDEFINED: link->refuses_undefined = true; break;
    case ENTRY: link->entry = value; break;
    case STRIP_ALL: link->strips_symbols = true; break;
    case STRIP_DEBUG: link->strips_debug = true; break;
    case MAP: request->map = value; break;
    case PRINT_MAP: request->map = "-"; break;
    case EXPLAIN: request->explanation = value ? value : "-"; break;
    case EXPLAIN_SYMBOL: strings_split(diag->arena, &request->explained_symbols, value, ","); break;
    case HTML: request->page = value; break;
    case LITTLE_ENDIAN_ORDER: link->byte_order = ORDER_LITTLE; break;
    case BIG_ENDIAN_ORDER: link->byte_order = ORDER_BIG; break;
    case LINUX_DYNAMIC: parser->wants_linux_loader = true; break;
    default: break;
    }
    return true;
}

static bool is_consistent(const Parser *parser) {
    const LinkOptions *link = &parser->request->link;
    if (parser->wants_linux_loader) {
        diag_error(parser->diag,
                   "programs for Linux's ld.so (-pie, -dynamic-linker) are not supported");
        diag_help(parser->diag, "give the compiler -static");
        return false;
    }
    if (link->inputs.count == 0) {
        diag_error(parser->diag, "no input files");
        diag_help(parser->diag, "name the object files to link, as in 'mld -o prog main.o'");
        return false;
    }
    if (link->shared &&
        (link->format != FORMAT_ELF || link->text_address.given || link->data_address.given)) {
        return diag_error(parser->diag, "-shared cannot go with --oformat, -Ttext or -Tdata: the "
                                        "loader chooses a library's addresses");
    }
    return true;
}

CliResult read_request(Diag *diag, int argc, char **argv, Request *request) {
    *request = (Request){.output = "a.out"};
    Parser parser = {.diag = diag, .request = request};
    int rest = 0;
    const CliResult result = cli_parse(diag, &command, argc, argv, handle, &parser, NULL, &rest);
    if (result != CLI_RUN) {
        return result;
    }
    for (; rest < argc; rest++) {
        add_input(&parser, argv[rest], false);
    }
    vec_each (input, &request->link.inputs) {
        input->static_only |= parser.is_static;
    }
    if (request->explained_symbols.count && !request->explanation && !request->page) {
        request->explanation = "-";
    }
    request->link.keeps_records = request->explanation || request->page;
    return is_consistent(&parser) ? CLI_RUN : CLI_FAILED;
}
