#include "sim/os/devices.h"

#include "sim/os/process.h"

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
};

uint32_t devices_load(Machine *machine, uint32_t address) {
    Console *console = machine->process->console;
    Devices *devices = &machine->process->devices;
    switch (address - DEVICE_BASE) {
    case KEYBOARD_CONTROL:
        return (console_has_key(console, machine) ? READY : 0) |
               (devices->keyboard_interrupts ? INTERRUPT_ENABLE : 0);
    case KEYBOARD_DATA:
        if (console_has_key(console, machine)) {
            devices->key = (uint32_t)console_get(console, machine);
            devices->key_announced = false;
            devices->ticks_since_key = 0;
        }
        return devices->key;
    case DISPLAY_CONTROL: return READY | (devices->display_interrupts ? INTERRUPT_ENABLE : 0);
    default: return 0;
    }
}

void devices_store(Machine *machine, uint32_t address, uint32_t value) {
    Devices *devices = &machine->process->devices;
    const bool enable = value & INTERRUPT_ENABLE;
    switch (address - DEVICE_BASE) {
    case KEYBOARD_CONTROL:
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
        break;
    default: break;
    }
    machine->cpu.cp0.devices_may_interrupt =
        devices->keyboard_interrupts || devices->display_interrupts;
}

// Each key, and each time that the display becomes ready, interrupts once.
uint32_t devices_interrupt(Machine *machine) {
    Process *process = machine->process;
    Devices *devices = &process->devices;
    const uint32_t unmasked = machine->cpu.cp0.status;
    const uint32_t keyboard = cause_bits[process->options->compat].keyboard;
    const uint32_t display = cause_bits[process->options->compat].display;
    if (devices->keyboard_interrupts && (keyboard & unmasked) && !devices->key_announced &&
        ++devices->ticks_since_key % TICKS_BETWEEN_KEYS == 0 &&
        console_has_key(process->console, machine)) {
        devices->key_announced = true;
        return keyboard;
    }
    if (devices->display_interrupts && (display & unmasked) && !devices->display_announced) {
        devices->display_announced = true;
        return display;
    }
    return 0;
}
