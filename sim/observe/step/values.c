#include "sim/observe/step/values.h"

#include <inttypes.h>
#include <stdio.h>

ValueText word_text(uint32_t bits) {
    ValueText value;
    snprintf(value.text, sizeof value.text, "%d (0x%08x)", (int32_t)bits, bits);
    return value;
}

// While the program runs, the host's rounding mode and flags are its own, and must be left alone.
static ValueText real_text(uint64_t bits, bool is_double) {
    ValueText value;
    host_format_real(value.text, sizeof value.text, is_double ? 15 : 7, bits, is_double);
    const size_t used = strlen(value.text);
    snprintf(value.text + used, sizeof value.text - used, " (0x%0*" PRIx64 ")", is_double ? 16 : 8,
             bits);
    return value;
}

ValueText single_text(uint32_t bits) {
    return real_text(bits, false);
}

ValueText double_text(uint64_t bits) {
    return real_text(bits, true);
}

ValueText register_text(const Cpu *cpu, uint32_t reg) {
    return reg_is_floating(reg) ? single_text(cpu->regs[reg]) : word_text(cpu->regs[reg]);
}
