# The grader's main. The assignment: gcd returns the greatest common divisor of $a0 and $a1.
        .data
pairs:  .word   12, 18
        .word   35, 14
        .word   17, 5
        .word   9, 0
pairs_end:

        .text
        .globl  main
main:   la      $s0, pairs
next:   lw      $a0, 0($s0)
        lw      $a1, 4($s0)
        jal     gcd
        move    $a0, $v0
        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall
        addiu   $s0, $s0, 8
        la      $t0, pairs_end
        bne     $s0, $t0, next
        li      $v0, 10                 # exit
        syscall
