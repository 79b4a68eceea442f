#: oracle spec
        .data
        .asciiz "a"
        .text
        .data
x:      5, -6
        .text
main:   lw $a0, x+4
        li $v0, 1
        syscall
