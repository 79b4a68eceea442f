// Building a small program in memory, for the tests of the later stages.
#pragma once

#include "ld/link.h"
#include "loader/load.h"

extern Diag test_diag;

// Assembles the text, and adds its object to the options.
void add_source(LinkOptions *options, const char *name, const char *text);

// Assembles, links and loads one source.
Image *image_of(const char *text);
