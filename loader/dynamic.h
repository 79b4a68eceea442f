// Linking at load time: shared libraries are found, placed, and patched in.
#pragma once

#include "loader/load.h"

// Adds a Module for each library that the program needs, and each that those need.
bool dynamic_find_libraries(Diag *diag, const Strings *folders, Image *image);

// Applies every module's relocations to the Image's segments.
bool dynamic_relocate(Diag *diag, Image *image);
