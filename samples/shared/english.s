# The library, in English. It is ordinary code: the same object can go in a .a or a .so.
        .data
        .globl  audience
audience:
        .asciiz "world\n"
opening:
        .asciiz "Hello, "

        .text
        .globl  greet
# Greets the string at $a0.
greet:  move    $t0, $a0
        la      $a0, opening
        li      $v0, 4                  # print_string
        syscall
        move    $a0, $t0
        li      $v0, 4
        syscall
        jr      $ra
