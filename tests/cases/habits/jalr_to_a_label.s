#: oracle spec
f:      li $a0, 2
        jr $ra
main:   jalr f
        li $v0, 1
        syscall
