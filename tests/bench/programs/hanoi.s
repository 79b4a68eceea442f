# The towers of Hanoi with full stack frames, written as a student would.
        .globl  work
        .data
pegs:   .word   0, 0, 0                 # how many discs have arrived at each

        .text
# Moves a tower of 17 discs $a0 times, and returns how many discs arrived at the last peg.
work:   addi    $sp, $sp, -8
        sw      $ra, 4($sp)
        sw      $s0, 0($sp)
        move    $s0, $a0
again:  li      $a0, 17
        li      $a1, 0
        li      $a2, 8
        li      $a3, 4
        jal     hanoi
        addi    $s0, $s0, -1
        bgtz    $s0, again
        lw      $v0, pegs+8
        lw      $s0, 0($sp)
        lw      $ra, 4($sp)
        addi    $sp, $sp, 8
        jr      $ra

# Moves $a0 discs from peg $a1 to peg $a2 by way of peg $a3.
hanoi:  beqz    $a0, done
        addi    $sp, $sp, -24
        sw      $ra, 16($sp)
        sw      $s0, 12($sp)
        sw      $s1, 8($sp)
        sw      $s2, 4($sp)
        sw      $s3, 0($sp)
        addi    $s0, $a0, -1
        move    $s1, $a1
        move    $s2, $a2
        move    $s3, $a3
        move    $a0, $s0
        move    $a2, $s3
        move    $a3, $s2
        jal     hanoi
        lw      $t0, pegs($s2)
        addi    $t0, $t0, 1
        sw      $t0, pegs($s2)
        move    $a0, $s0
        move    $a1, $s3
        move    $a2, $s2
        move    $a3, $s1
        jal     hanoi
        lw      $s3, 0($sp)
        lw      $s2, 4($sp)
        lw      $s1, 8($sp)
        lw      $s0, 12($sp)
        lw      $ra, 16($sp)
        addi    $sp, $sp, 24
done:   jr      $ra
