#: fails mas
main:   jr $ra
        .data
f:      li $v0, 1
        jr $ra
