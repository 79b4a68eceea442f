// What a program finds on its stack when it starts.
//
//   classroom   $sp is fixed, and argv lies at the very top of the stack's area, out of the way
//   MARS        $sp points to argc and argv, which leave out the program's name
//   Linux       $sp points to argc, argv, 0, envp, 0 and the auxiliary vector; the strings follow
#pragma once

#include "loader/load.h"

// What a Linux program is told of its process, user and group numbers, and of its clock.
enum { GUEST_ID = 1000, CLOCK_TICKS_PER_SECOND = 100 };

typedef enum { LAYOUT_CLASSROOM, LAYOUT_MARS, LAYOUT_LINUX } StackLayout;

typedef struct {
    StackLayout layout;
    uint32_t sp;
    uint32_t argc, argv;
    uint32_t address; // of `contents`
    Bytes contents;
} FirstStack;

// `arguments` starts with the program's name. Only a Linux program has an environment.
FirstStack stack_build(Arena *arena, const Image *image, StackLayout layout,
                       const Strings *arguments, const Strings *environment);
