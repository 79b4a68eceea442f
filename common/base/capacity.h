// How much input the tools take. docs/reference/limits.md lists these for users.
#pragma once

enum {
    MAX_FILE_SIZE = 1 << 30,
    MAX_SECTION_SIZE = 1 << 30,
    MAX_SECTIONS =
        30000, // each may need a second section for relocations, and ELF counts in 16 bits
    MAX_INPUT_DEPTH = 200, // macros, includes and .eqv texts inside one another
    MAX_EXPANSIONS = 12 * 1000 * 1000,
    MAX_EXPANDED_BYTES = 256 << 20,
    MAX_PARSER_DEPTH = 2000,
    MAX_PASSES = 16,
    MAX_MESSAGES = 1000,
    MAX_MESSAGE_LENGTH = 1000,
    MAX_SHARED_LIBRARIES = 256,
};
