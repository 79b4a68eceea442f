// A Bitmap drawn at the top of a terminal, while text scrolls in the rows below.
//
// A character cell shows two dots: an upper half block in one colour, on a background of another.
// The only lasting change to the terminal is its scrolling region, which SCREEN_RELEASE undoes.
#pragma once

#include "sim/observe/display/bitmap.h"

#define SCREEN_RELEASE "\0337\033[r\0338\033[0m\033[?25h"

typedef struct {
    uint32_t upper, lower; // 0xRRGGBB
} Cell;

// A zeroed Screen has drawn nothing.
typedef struct {
    uint32_t terminal_columns, terminal_rows;
    uint32_t columns, rows; // of the picture
    uint32_t zoom, shrink;  // dots for each pixel, and pixels for each dot; one of them is 1
    VEC(Cell) cells;        // what the terminal shows
} Screen;

// Each adds control sequences to `out`. The first makes room in a terminal of that size, and the
// second draws the cells that have changed.
void screen_lay_out(Screen *screen, const Bitmap *bitmap, uint32_t columns, uint32_t rows,
                    Arena *arena, Buffer *out);
void screen_draw(Screen *screen, const Bitmap *bitmap, Arena *arena, Buffer *out);
