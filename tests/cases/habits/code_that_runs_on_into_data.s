#: fails mas
main:   li $a0, 1
        .data
x:      .word 1
        li $v0, 1
        syscall
