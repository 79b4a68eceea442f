#: oracle spec
main:   j kết
kết:  j おわり
おわり: li $a0, 9
        li $v0, 1
        syscall
