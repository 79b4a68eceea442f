#: oracle spim
#: mrun --compat=spim
main:   lw $a0, 0($sp)
        li $v0, 1
        syscall
        jr $ra
