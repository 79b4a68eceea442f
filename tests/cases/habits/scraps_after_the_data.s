#: oracle spec
main:   lb $a0, x
        li $v0, 1
        syscall
        jr $ra
        .data
x:      .byte 7
        beqz $a0, old
old:    li $a0, 1
