// A statement that starts with a word that means nothing: what it was probably meant to be.
#pragma once

#include "asm/assembler.h"

void report_unknown_head(Assembler *as);
