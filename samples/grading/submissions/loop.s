# Right. It has a main of its own, and gcd is not global.
        .globl  main
main:   li      $a0, 8
        li      $a1, 12
        jal     gcd
        move    $a0, $v0
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall

gcd:    beqz    $a1, done
        rem     $t0, $a0, $a1
        move    $a0, $a1
        move    $a1, $t0
        j       gcd
done:   move    $v0, $a0
        jr      $ra
