#: oracle spec
        .data
x:      .word 0
        .text
main:   .set noat
        sw $at, x
        .set at
        li $a0, 1
        li $v0, 1
        syscall
