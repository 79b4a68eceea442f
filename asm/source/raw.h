// Reading past the scanner: macro bodies, their arguments, and the text that an .if leaves out.
#pragma once

#include "asm/source/statement.h"

// The length of the string, character or comment at `at`, or 1 for anything else.
uint32_t raw_token_length(Text text, uint32_t at);

// The rest of the current statement, without its comment.
Text raw_peek_statement(const Assembler *as);

// Moves past what raw_peek_statement gave, and past the end of the statement.
void raw_skip_statement(Assembler *as, Text statement);

// Skips whole statements up to one that starts with a word in `closers`, not counting those that a
// word in `openers` matches. It also stops at a word in `pauses`. Returns the word, with the input
// at its start; or a null text at the end.
Text raw_skip_block(Assembler *as, const char *openers, const char *closers, const char *pauses);

// The name at the start of `text`, which may be empty, and what follows it.
Text raw_first_word(Text text, Text *rest);

Text text_without_quotes(Text text);
