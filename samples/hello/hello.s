# The smallest useful program.
        .data
message:
        .asciiz "Hello, world!\n"

        .text
        .globl  main
main:   la      $a0, message
        li      $v0, 4                  # print_string
        syscall
        jr      $ra
