        .text
        .globl  sum_of_squares

# int sum_of_squares(int a, int b, int c, int d, int e, int f)
#
# A call may change any $t, $a or $v register, so what must outlive one goes in an $s register,
# whose old value is saved first. $fp holds the caller's $sp, which is where the arguments start.
sum_of_squares:
        addiu   $sp, $sp, -32
        sw      $ra, 28($sp)
        sw      $fp, 24($sp)
        sw      $s1, 20($sp)
        sw      $s0, 16($sp)
        addiu   $fp, $sp, 32

        sw      $a0, 0($fp)             # now all six lie side by side, like an array
        sw      $a1, 4($fp)
        sw      $a2, 8($fp)
        sw      $a3, 12($fp)

        li      $s0, 0                  # the sum
        move    $s1, $fp                # the next argument
next:   lw      $a0, 0($s1)
        jal     square
        add     $s0, $s0, $v0
        addiu   $s1, $s1, 4
        addiu   $t0, $fp, 24
        bne     $s1, $t0, next
        move    $v0, $s0

        lw      $s0, 16($sp)
        lw      $s1, 20($sp)
        lw      $fp, 24($sp)
        lw      $ra, 28($sp)
        addiu   $sp, $sp, 32
        jr      $ra

# int square(int x). It calls nothing and saves nothing, so it needs no frame.
square: mul     $v0, $a0, $a0
        jr      $ra
