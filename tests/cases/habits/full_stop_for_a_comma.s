#: oracle spec
main:   li $4. 3
        li $v0, 1
        syscall
