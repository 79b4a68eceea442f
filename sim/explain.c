#include "sim/explain.h"

#include "common/disasm.h"

typedef struct {
    Machine *machine;
    const Image *image;
    Arena *arena;
    Buffer text;
    uint32_t steps;
} Story;

static PRINTF_LIKE(2, 3) void say(Story *story, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(story->arena, format, arguments);
    va_end(arguments);
    // Names and arguments come from the user, and must stay text.
    for (const uint8_t *at = (const uint8_t *)line; *at; at++) {
        vec_add(story->arena, &story->text, *at < ' ' || *at == 0x7f ? '?' : *at);
    }
    vec_add(story->arena, &story->text, '\n');
}

static void heading(Story *story, const char *title) {
    buffer_printf(story->arena, &story->text, "%s", story->steps ? "\n" : "");
    say(story, "%u. %s", ++story->steps, title);
}

static const char *label_after(Story *story, uint32_t address) {
    const char *label = debuginfo_describe(story->machine->debug, address);
    return label ? arena_printf(story->arena, " <%s>", label) : "";
}

static void explain_files(Story *story) {
    const Object *program = story->image->program;
    heading(story, "Read the executable");
    say(story, "   %s: %s MIPS32, %s delay slots, entry point 0x%08x%s", program->name,
        byte_order_name(program->big_endian), story->machine->delay_slots ? "with" : "without",
        program->entry, label_after(story, program->entry));
    const Process *process = story->machine->process;
    if (story->machine->classroom) {
        say(story, "   Floats and arguments are as in %s.",
            dialect_in_words(story->arena, &story->image->dialect, process->dialect));
    }
    vec_each (module, &story->image->modules) {
        if (module->needed_by) {
            say(story, "   %s: a shared library that %s needs, loaded at 0x%08x",
                module->object->name, module->needed_by, module->bias);
        }
    }
}

static const char *section_names(Story *story, const Segment *segment) {
    const Module *module = &story->image->modules.items[segment->module];
    Buffer names = {0};
    for (uint32_t i = 0; i < module->object->section_count; i++) {
        const Section *section = &module->object->sections[i];
        if ((section->flags & SHF_ALLOC) && section->size &&
            section->address + module->bias - segment->address < segment->size) {
            buffer_printf(story->arena, &names, " %s", section->name);
        }
    }
    return names.count ? buffer_text(story->arena, &names) : " headers";
}

static void explain_memory(Story *story) {
    const Machine *machine = story->machine;
    heading(story, "Map the segments");
    say(story, "   addresses              access   copied   zeroed  from");
    vec_each (segment, &story->image->segments) {
        say(story, "   0x%08x-0x%08x  r%c%c    %8zu %8zu  %s at offset 0x%x:%s", segment->address,
            segment->address + segment->size - 1, segment->flags & PF_W ? 'w' : '-',
            segment->flags & PF_X ? 'x' : '-', segment->contents.size,
            segment->size - segment->contents.size,
            story->image->modules.items[segment->module].object->name, segment->file_offset,
            section_names(story, segment));
    }
    say(story, "   Every program also gets this memory, zeroed and writable:");
    if (image_is_compact(story->image)) {
        say(story, "   0x%08x-0x%08x  the compact map, apart from the code in it", 0,
            COMPACT_END - 1);
    }
    say(story, "   0x%08x-0x%08x  the data area; the heap starts at 0x%08x and grows up",
        SMALL_DATA_BASE, OPEN_DATA_END - 1, machine->process->heap_start);
    if (machine->classroom) {
        say(story, "   0x%08x-0x%08x  the kernel's data area", KDATA_BASE, OPEN_KDATA_END - 1);
    }
    say(story, "   0x%08x-0x%08x  the stack, which grows down", machine->stack_bottom,
        STACK_TOP - 1);
    if (machine->handler) {
        say(story, "   Exceptions go to the program's handler at 0x%08x.", machine->handler);
    }
}

static const char *word_text(Story *story, const RelocResult *result, uint32_t word) {
    return result->def->part == PART_WORD ? arena_printf(story->arena, "0x%08x", word)
                                          : arena_printf(story->arena, "0x%08x  %s", word,
                                                         disassemble(word, result->in.P).text);
}

static void explain_patch(Story *story, const Patch *patch) {
    const RelocResult *result = &patch->result;
    const char *carry = reloc_carry_note(story->arena, result);
    say(story, "   0x%08x in %s (%s): %s for '%s', %s %s", result->in.P,
        story->image->modules.items[patch->module].object->name,
        debuginfo_where(story->machine->debug, result->in.P), result->def->name, patch->symbol,
        patch->definer ? "defined in" : "which is weak and",
        patch->definer ? patch->definer->object->name : "undefined");
    say(story, "      %s = %s = 0x%x", reloc_formula(story->arena, result->def),
        reloc_arithmetic(story->arena, result), result->field);
    if (carry) {
        say(story, "      %s", carry);
    }
    say(story, "      before  %s", word_text(story, result, result->before));
    say(story, "      after   %s", word_text(story, result, result->after));
}

static void explain_patches(Story *story) {
    if (story->image->patches.count) {
        heading(story, "Link at load time: patch each address that was not known before");
    }
    vec_each (patch, &story->image->patches) {
        explain_patch(story, patch);
    }
}

static uint32_t word_at(const Story *story, uint32_t address) {
    uint32_t word = 0;
    memory_peek_word(&story->machine->memory, address, &word);
    return word;
}

static void explain_arguments(Story *story) {
    const FirstStack *stack = &story->machine->process->stack;
    heading(story, "Copy the arguments to the stack");
    if (stack->layout == LAYOUT_MARS && stack->argc == 0) {
        say(story, "   There are none, and MARS passes no name of the program.");
        return;
    }
    if (stack->layout != LAYOUT_CLASSROOM) {
        say(story, "   0x%08x  argc = %u", stack->sp, word_at(story, stack->sp));
    }
    for (uint32_t i = 0; i < stack->argc; i++) {
        const uint32_t string = word_at(story, stack->argv + 4 * i);
        say(story, "   0x%08x  argv[%u] = 0x%08x -> \"%s\"", stack->argv + 4 * i, i, string,
            (const char *)stack->contents.data + (string - stack->address));
    }
    const uint32_t end = stack->argv + 4 * stack->argc;
    say(story, "   0x%08x  argv[%u] = 0, which ends the list", end, stack->argc);
    if (stack->layout == LAYOUT_LINUX) {
        uint32_t count = 0;
        while (word_at(story, end + 4 + 4 * count)) {
            count++;
        }
        say(story, "   0x%08x  envp: %u variable%s, then 0", end + 4, count, plural(count));
        say(story, "   0x%08x  the auxiliary vector: the page size, the program headers and more",
            end + 8 + 4 * count);
    }
}

static void explain_registers(Story *story) {
    static const char *const meanings[32] = {[REG_V0] = "as SPIM leaves it",
                                             [REG_A0] = "argc",
                                             [REG_A1] = "argv",
                                             [REG_A2] = "an empty environment",
                                             [REG_GP] = "the middle of the first 64 KiB of data",
                                             [REG_SP] = "the top of the stack"};
    const Cpu *cpu = &story->machine->cpu;
    heading(story, "Set the registers");
    say(story, "   pc  = 0x%08x  the entry point", cpu->pc);
    for (uint32_t reg = 0; reg < COUNT_OF(meanings); reg++) {
        if (cpu->regs[reg] && meanings[reg]) {
            say(story, "   %s = 0x%08x  %s", reg_name(reg), cpu->regs[reg], meanings[reg]);
        }
    }
    say(story, "   The others are 0.");
}

static void explain_start(Story *story) {
    enum { MOST_INSTRUCTIONS = 8 };
    Machine *machine = story->machine;
    heading(story, machine->has_startup ? "Jump to the start-up routine, which calls main"
                                        : "Jump to the program's own entry point");
    uint32_t pc = machine->cpu.pc;
    for (uint32_t left = MOST_INSTRUCTIONS; left && op_at(machine, pc); left--, pc += 4) {
        const Op *op = op_at(machine, pc);
        const bool has_target = class_has_delay_slot(op_class(op)) && op->primitive != PRIM_JR;
        say(story, "   0x%08x  %s%s", pc, disassemble(word_at(story, pc), pc).text,
            has_target ? label_after(story, op->imm) : "");
        left = op->primitive == PRIM_SYSCALL ? 1 : left;
    }
    if (machine->has_startup) {
        say(story, "   When main returns, the routine exits with status 0.");
    }
}

Buffer explain_loading(Machine *machine, const Image *image) {
    Story story = {machine, image, machine->diag->arena};
    explain_files(&story);
    explain_memory(&story);
    explain_patches(&story);
    explain_arguments(&story);
    explain_registers(&story);
    explain_start(&story);
    return story.text;
}
