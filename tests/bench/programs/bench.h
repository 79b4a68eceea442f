// What runtime.c gives the freestanding programs. SCALE is smaller at -O0, to even out the times.
#pragma once

#include <stdint.h>

#ifdef __OPTIMIZE__
#define SCALE 4
#else
#define SCALE 2
#endif

uint32_t next_random(void);
void put_char(char letter);
void put_number(uint32_t number); // and a newline
int get_char(void);               // -1 at the end
int main(void);
