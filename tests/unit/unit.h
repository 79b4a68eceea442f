// What the unit tests share. Each test_*.c becomes a program of its own, linked with main.c.
#pragma once

#include "common/base/arena.h"

#include <check.h>

// Empty when a test starts, and freed after it.
extern Arena test_arena;

// Each test file defines this, to call tcase_add_test for its tests.
void add_tests(TCase *tests);
