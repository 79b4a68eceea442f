# The start-up routine of a classroom program. The linker puts it directly after the program's own
# text. The loader has already set $a0 (argc), $a1 (argv), $gp and $sp.

        .text
__end_of_text:                  # a program that runs off its last instruction arrives here
        li      $v0, 10
        syscall

        .globl  __start
        .ent    __start
__start:
        jal     main
        li      $v0, 10         # exit, with status 0
        syscall
        .end    __start
