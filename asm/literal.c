#include "asm/literal.h"

#include "asm/dialect.h"
#include "asm/message.h"
#include "asm/raw.h"

#include <ctype.h>
#include <inttypes.h>

enum { NOT_A_DIGIT = 36 };

static uint32_t digit_value(char character) {
    const uint32_t decimal = (uint32_t)character - '0';
    const uint32_t letter = (uint32_t)(character | 0x20) - 'a';
    return decimal < 10 ? decimal : letter < 26 ? letter + 10 : NOT_A_DIGIT;
}

// "010" is octal, as in MARS and GNU as. "08" cannot be, and is decimal, as in SPIM and MARS.
static uint32_t base_of(Text text) {
    if (LIKELY(text.start[0] != '0' || text.length == 1)) {
        return 10;
    }
    const int marker = text.start[1] | 0x20;
    if (text.length > 2 && (marker == 'x' || marker == 'b')) {
        return marker == 'x' ? 16 : 2;
    }
    return memchr(text.start, '8', text.length) || memchr(text.start, '9', text.length) ? 10 : 8;
}

static void report_bad_number(Assembler *as, Text text, Loc loc) {
    const char *written = text_printable(as->arena, text);
    const int digits = (int)strspn(written, "0123456789abcdefABCDEF");
    const bool looks_hexadecimal =
        !written[digits] || text_is_listed(text_of(written + digits), "h");
    if (statement_error(as, loc, "'%s' is not a number, and a name cannot start with a digit",
                        written) &&
        looks_hexadecimal) {
        diag_help(as->diag, "a hexadecimal number starts with 0x, as in 0x%.*s", digits, written);
    }
}

// SPIM needs a digit before the point, a point, and a small e.
Value literal_real(Assembler *as, const char *text, Loc loc) {
    if (text[0] == '.' || !strchr(text, '.') || strchr(text, 'E')) {
        dialect_note(as, CONSTRUCT_LOOSE_NUMBER, loc);
    }
    return (Value){.real = strtod(text, NULL), .kind = VALUE_REAL, .loc = loc};
}

void literal_integer(Assembler *as, Text text, Loc loc, Value *value) {
    const bool negative = text.start[0] == '-';
    text = (Text){text.start + negative, text.length - negative};
    const uint32_t base = base_of(text);
    uint64_t number = 0;
    bool overflowed = false;
    for (uint32_t i = base == 16 || base == 2 ? 2 : 0; i < text.length; i++) {
        const uint32_t digit = digit_value(text.start[i]);
        if (UNLIKELY(digit >= base)) {
            if (as->follows_line_markers &&
                text_is_listed((Text){text.start + i, text.length - i}, "u l ul ll ull")) {
                break; // a constant from a C header
            }
            report_bad_number(as, text, loc);
            break;
        }
        overflowed |= __builtin_mul_overflow(number, base, &number);
        overflowed |= __builtin_add_overflow(number, digit, &number);
    }
    if (UNLIKELY(base == 16 && text.start[1] == 'X')) {
        dialect_note(as, CONSTRUCT_LOOSE_NUMBER, loc);
    }
    if (UNLIKELY(base == 8) && number > 7) {
        warning_at(as, loc,
                   "the leading zero makes %.*s octal, which is %" PRIu64
                   "; SPIM would read it as decimal",
                   (int)text.length, text.start, number);
    }
    *value = (Value){.number = (int64_t)(negative ? 0 - number : number),
                     .kind = overflowed ? VALUE_TOO_BIG : VALUE_INTEGER,
                     .loc = loc};
}

// Reads up to `most` digits. Returns how many there were.
static uint32_t read_digits(const char *at, const char *end, uint32_t base, uint32_t most,
                            uint32_t *number) {
    uint32_t count = 0;
    for (*number = 0; count < most && at + count < end && digit_value(at[count]) < base; count++) {
        *number = *number * base + digit_value(at[count]);
    }
    return count;
}

// Decodes what follows a backslash into `*byte`. Returns its length, or 0 if it means nothing.
static uint32_t read_escape(const char *at, const char *end, uint32_t *byte) {
    static const char letters[] = "bfnrtv\\\"'";
    static const char meanings[] = "\b\f\n\r\t\v\\\"'";
    const char *letter = memchr(letters, *at, sizeof letters - 1);
    if (letter) {
        *byte = (uint8_t)meanings[letter - letters];
        return 1;
    }
    if (*at == 'x' || *at == 'X') {
        const uint32_t digits = read_digits(at + 1, end, 16, 2, byte);
        return digits ? digits + 1 : 0;
    }
    return read_digits(at, end, 8, 3, byte);
}

Text literal_string(Assembler *as, Text quoted, Loc loc) {
    const char *at = quoted.start + 1;
    const char *end = quoted.start + quoted.length - 1;
    if (!memchr(at, '\\', (size_t)(end - at))) {
        return (Text){at, (uint32_t)(end - at)};
    }
    // Data is emitted at once, so it can reuse one buffer. Other strings are kept.
    as->scratch.count = 0;
    char *bytes = as->statement.list ? (char *)buffer_extend(as->arena, &as->scratch, quoted.length)
                                     : arena_alloc(as->arena, quoted.length);
    uint32_t length = 0;
    while (at < end) {
        uint32_t byte = (uint8_t)*at++;
        if (byte == '\\' && at < end) {
            const uint32_t escape = read_escape(at, end, &byte);
            if (escape == 0) {
                const Loc here = {loc.origin, loc.line,
                                  loc.column + (uint32_t)(at - 1 - quoted.start)};
                warning_at(as, here,
                           "'\\%c' is not an escape, so both characters are kept; write \\\\ for a "
                           "backslash",
                           *at);
                byte = '\\';
            }
            if (byte == 0 || quoted.start[0] == '\'') {
                dialect_note(as, CONSTRUCT_ESCAPE, loc);
            }
            at += escape;
        }
        bytes[length++] = (char)byte;
    }
    return (Text){bytes, length};
}

Value literal_character(Assembler *as, Text text, Loc loc) {
    const Text bytes = literal_string(as, text, loc);
    if (bytes.length != 1) {
        statement_error(as, loc, "%.*s takes %u bytes, and a character holds one; use a string",
                        (int)text.length, text.start, bytes.length);
    }
    return (Value){.number = (uint8_t)bytes.start[0], .loc = loc};
}
