// What the libFuzzer targets share. Each fuzz_*.c becomes a program of its own, linked with
// entry.c.
#pragma once

#include "common/diag/diag.h"

// Each target defines this. The Diag has a fresh arena, and may read no file.
void fuzz_one(Diag *diag, Bytes input);

// Takes the input's last byte, to choose options with. At the end, it spoils no file's header.
uint8_t fuzz_take_choice(Bytes *input);
