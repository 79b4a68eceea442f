#include "sim/cli/display.h"

#include "common/base/file.h"
#include "common/diag/cli.h"
#include "common/host/clock.h"
#include "sim/observe/display/screen.h"

enum { LONGEST_SIDE = 4096, FRAME_MILLISECONDS = 30 };

// There is one terminal, and a signal handler must be able to find it.
static struct {
    Bitmap bitmap;
    Screen screen;
    Buffer out;
    uint64_t last_frame; // in milliseconds
    Outside undisplayed; // the machine's own hooks

    volatile bool holds_terminal;
} display; // NOLINT(*-avoid-non-const-global-variables)

// Only a terminal that has gone away refuses, and then there is nobody to tell.
static void send(const void *bytes, size_t size) {
    file_write_descriptor(STREAM_ERROR, (Bytes){bytes, size});
}

void display_release(void) {
    if (display.holds_terminal) {
        display.holds_terminal = false;
        send(SCREEN_RELEASE, strlen(SCREEN_RELEASE));
    }
}

static void draw(Machine *machine) {
    Arena *arena = machine->memory.arena;
    Screen *screen = &display.screen;
    const TerminalSize size = host_terminal_size(STREAM_ERROR);
    const bool afresh = !display.holds_terminal || size.columns != screen->terminal_columns ||
                        size.rows != screen->terminal_rows;
    display.out.count = 0;
    if (afresh) {
        screen_lay_out(screen, &display.bitmap, size.columns, size.rows, arena, &display.out);
        display.holds_terminal = true;
    }
    if (bitmap_sample(&display.bitmap, &machine->memory) || afresh) {
        screen_draw(screen, &display.bitmap, arena, &display.out);
        send(display.out.items, display.out.count);
    }
    display.last_frame = host_milliseconds(TIME_STEADY);
}

static void draw_if_due(Machine *machine) {
    if (host_milliseconds(TIME_STEADY) >= display.last_frame + FRAME_MILLISECONDS) {
        draw(machine);
    }
}

static void between_slices(Machine *machine) {
    display.undisplayed.between_slices(machine);
    draw_if_due(machine);
}

// Polling the keyboard is slow, so a slice spent on it can last for several frames.
static uint32_t device_load(Machine *machine, uint32_t address) {
    draw_if_due(machine);
    return display.undisplayed.device_load(machine, address);
}

static void go_live(Session *session) {
    Outside *outside = &session->machine.outside;
    display.screen = (Screen){0};
    display.out = (Buffer){0};
    display.undisplayed = *outside;

    outside->between_slices = between_slices;
    outside->device_load = device_load;
    outside->before_waiting = draw;
    host_on_suspend(display_release); // after `fg`, the next frame lays the screen out afresh
    draw(&session->machine);
}

static bool read_side(const char **text, uint32_t *side) {
    char *end = NULL;
    const uint64_t number = **text >= '1' && **text <= '9' ? strtoull(*text, &end, 10) : 0;
    *text = number ? end : *text;
    *side = (uint32_t)number;
    return number >= 1 && number <= LONGEST_SIDE;
}

static bool read_address(Session *session, const char *text, uint32_t size, uint32_t *address) {
    uint64_t number = 0;
    if (*text < '0' || *text > '9') {
        if (!session_find_label(session, "--bitmap", text, address)) {
            return false;
        }
    } else if (cli_number(session->diag, "--bitmap's ADDR", text, UINT32_MAX, &number)) {
        *address = (uint32_t)number;
    } else {
        return false;
    }
    if (*address % 4) {
        return diag_error(session->diag, "--bitmap: the address 0x%08x is not a multiple of 4",
                          *address);
    }
    if (size - 1 > UINT32_MAX - *address) {
        return diag_error(session->diag, "--bitmap: the picture runs past the end of memory");
    }
    return *address == session->process.heap_start ||
           memory_allows(&session->machine.memory, *address, 4, PAGE_MAPPED) ||
           diag_error(session->diag, "--bitmap: the program has no memory at 0x%08x", *address);
}

static bool read_bitmap(Session *session) {
    const char *text = session->options.bitmap;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t address = DATA_BASE;
    if (!read_side(&text, &width) || *text++ != 'x' || !read_side(&text, &height) ||
        (*text && *text != '@')) {
        diag_error(session->diag, "--bitmap needs WxH@ADDR, with sides from 1 to %d, not '%s'",
                   LONGEST_SIDE, session->options.bitmap);
        diag_help(session->diag, "MARS's 512x256 display with 8x8 units at $gp is "
                                 "--bitmap=64x32@0x10008000");
        return false;
    }
    if (*text && !read_address(session, text + 1, 4 * width * height, &address)) {
        return false;
    }
    // A picture that covers the devices' registers takes their place.
    const uint64_t end = address + UINT64_C(4) * width * height;
    session->machine.memory.has_devices =
        end <= DEVICE_BASE || address >= DEVICE_BASE + DEVICE_REGISTER_BYTES;
    display.bitmap = bitmap_new(session->run_arena, width, height, address);
    return true;
}

bool display_attach(Session *session) {
    const Options *options = &session->options;
    if (!options->bitmap) {
        return !options->screenshot ||
               diag_error(session->diag, "--screenshot needs --bitmap=WxH@ADDR, to say where the "
                                         "picture is");
    }
    display_release();
    if (!read_bitmap(session)) {
        return false;
    }
    if (host_is_terminal(STREAM_ERROR)) {
        go_live(session);
    } else if (!options->screenshot) {
        diag_report(session->diag, SEVERITY_WARNING, (Place){0},
                    "--bitmap draws on standard error, which is not a terminal");
        diag_help(session->diag, "--screenshot FILE.png saves the last picture");
    }
    return true;
}

void display_finish(Session *session) {
    if (display.holds_terminal) {
        draw(&session->machine);
        display_release();
    }
    if (session->options.screenshot) {
        bitmap_sample(&display.bitmap, &session->machine.memory);
        bitmap_save_png(&display.bitmap, session->diag, session->options.screenshot);
    }
}
