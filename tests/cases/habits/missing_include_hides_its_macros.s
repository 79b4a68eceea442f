#: fails mas
        .include "macros.asm"
main:   print_int(1)
        done
