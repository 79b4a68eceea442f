#: oracle spec
main:   j chão
        nop
chão:   li $a0, 8
        li $v0, 1
        syscall
