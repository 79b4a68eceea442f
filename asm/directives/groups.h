// All the directives, group by group.
#pragma once

#include "asm/directives/directive.h"

// In the order of the reference page. It ends with a null.
extern const DirectiveGroup *const directive_groups[];

// Gives each directive's name its Meaning.
void directives_register(Assembler *as);
