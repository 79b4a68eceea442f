#include "sim/os/process/devices.h"

#include "sim/os/process/process.h"

enum { KEYBOARD_CONTROL = 0, KEYBOARD_DATA = 4, DISPLAY_CONTROL = 8, DISPLAY_DATA = 12 };
enum { READY = 1, INTERRUPT_ENABLE = 2 };

// Input from a file is all there at once. Spacing the keys out lets the program run between them.
enum { TICKS_BETWEEN_KEYS = 40 };

// SPIM and MARS give the devices different bits of Cause.
static const struct {
    uint32_t keyboard, display;
} cause_bits[] = {
    [COMPAT_SPIM] = {0x800, 0x400},
    [COMPAT_MARS] = {0x100, 0x200},
    [COMPAT_NONE] = {0x900, 0x600},
    [COMPAT_GNU] = {0x900, 0x600},
};

static void take_key(Machine *machine) {
    Console *console = process_of(machine)->console;
    Devices *devices = &process_of(machine)->devices;
    if (console_has_key(console, machine)) {
        devices->key = (uint32_t)console_get(console, machine);
        devices->key_announced = false;
        devices->ticks_since_key = 0;
    }
}

uint32_t devices_load(Machine *machine, uint32_t address) {
    Devices *devices = &process_of(machine)->devices;
    switch (address - DEVICE_BASE) {
    case KEYBOARD_CONTROL:
        devices->key_was_seen = console_has_key(process_of(machine)->console, machine);
        devices->holds_dropped_key &= !devices->key_was_seen;
        return (devices->key_was_seen ? READY : 0) |
               (devices->keyboard_interrupts ? INTERRUPT_ENABLE : 0);
    case KEYBOARD_DATA:
        if (!devices->holds_dropped_key) {
            take_key(machine);
        }
        devices->key_was_seen = devices->holds_dropped_key = false;
        return devices->key;
    case DISPLAY_CONTROL: return READY | (devices->display_interrupts ? INTERRUPT_ENABLE : 0);
    default: return devices->displayed;
    }
}

void devices_store(Machine *machine, uint32_t address, uint32_t value) {
    Devices *devices = &process_of(machine)->devices;
    const bool enable = value & INTERRUPT_ENABLE;
    switch (address - DEVICE_BASE) {
    case KEYBOARD_DATA: devices->key = value; break;
    case KEYBOARD_CONTROL:
        // A key that the program has not heard of has not arrived yet, and is not lost.
        if (!(value & READY) && (devices->key_was_seen || devices->key_announced)) {
            take_key(machine);
            devices->key_was_seen = false;
            devices->holds_dropped_key = true;
        }
        devices->key_announced &= devices->keyboard_interrupts;
        devices->keyboard_interrupts = enable;
        break;
    case DISPLAY_CONTROL:
        devices->display_announced &= devices->display_interrupts;
        devices->display_interrupts = enable;
        break;
    case DISPLAY_DATA:
        process_print(machine, &(uint8_t){(uint8_t)value}, 1);
        devices->display_announced = false;
        devices->displayed = value;
        break;
    default: break;
    }
    machine->cpu.cp0.devices_may_interrupt =
        devices->keyboard_interrupts || devices->display_interrupts;
}

// Each key, and each time that the display becomes ready, interrupts once.
uint32_t devices_interrupt(Machine *machine) {
    Process *process = process_of(machine);
    Devices *devices = &process->devices;
    const uint32_t unmasked = machine->cpu.cp0.status;
    const uint32_t keyboard = cause_bits[process->compat].keyboard;
    const uint32_t display = cause_bits[process->compat].display;
    if (devices->keyboard_interrupts && (keyboard & unmasked) && !devices->key_announced &&
        ++devices->ticks_since_key % TICKS_BETWEEN_KEYS == 0 &&
        console_has_key(process->console, machine)) {
        devices->key_announced = true;
        devices->holds_dropped_key = false;
        return keyboard;
    }
    if (devices->display_interrupts && (display & unmasked) && !devices->display_announced) {
        devices->display_announced = true;
        return display;
    }
    return 0;
}
