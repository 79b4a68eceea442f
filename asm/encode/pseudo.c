#include "asm/encode/pseudo.h"

#define PSEUDO(mnemonic, shape, function, first, second, ...)                                      \
    {mnemonic, shape, expand_##function, I_##first, I_##second, __VA_ARGS__},

const Pseudo pseudo_table[] = {
#include "asm/encode/pseudo.def"
};

const size_t pseudo_count = COUNT_OF(pseudo_table);

const char *pseudo_operand_name(char letter) {
    switch (letter) {
    case 'r': return "register";
    case 'i': return "constant";
    case 'o': return "register or constant";
    case 'n': return "shamt";
    case 'a': return "address";
    case 'l': return "label";
    case 'f': return "$f register";
    case 'd': return "even $f register";
    default: return "number";
    }
}

const char *pseudo_synopsis(Arena *arena, const Pseudo *pseudo) {
    Buffer text = {0};
    buffer_printf(arena, &text, "%s", pseudo->mnemonic);
    for (const char *letter = pseudo->shape; *letter; letter++) {
        buffer_printf(arena, &text, "%s %s", letter == pseudo->shape ? "" : ",",
                      pseudo_operand_name(*letter));
    }
    return buffer_text(arena, &text);
}
