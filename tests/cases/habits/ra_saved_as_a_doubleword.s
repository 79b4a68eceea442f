#: oracle spec
main:   sd $ra, -8($sp)
        jal f
        ld $ra, -8($sp)
        jr $ra
f:      li $a0, 4
        li $v0, 1
        syscall
        jr $ra
