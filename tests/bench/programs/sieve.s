# A sieve and an insertion sort, written as a student would: trapping adds and no delay slots.
        .globl  work
        .data
flags:  .space  50000
array:  .space  4800

        .text
# Does $a0 rounds of both, and returns a checksum.
work:   li      $v0, 0
round:  la      $t0, flags
        li      $t1, 50000
        add     $t1, $t0, $t1
        move    $t2, $t0
clear:  sw      $zero, 0($t2)
        addi    $t2, $t2, 4
        blt     $t2, $t1, clear

        li      $t2, 2                  # the candidate
        li      $t5, 1
try:    add     $t3, $t0, $t2
        bge     $t3, $t1, fill
        lb      $t4, 0($t3)
        bnez    $t4, next
        addi    $v0, $v0, 1
strike: sb      $t5, 0($t3)
        add     $t3, $t3, $t2
        blt     $t3, $t1, strike
next:   addi    $t2, $t2, 1
        j       try

fill:   li      $t0, 0                  # the offset of the first free word
        move    $t1, $a0
insert: mul     $t1, $t1, 75
        addi    $t1, $t1, 74
        andi    $t1, $t1, 0xffff
        move    $t2, $t0
shift:  beqz    $t2, place
        addi    $t3, $t2, -4
        lw      $t4, array($t3)
        ble     $t4, $t1, place
        sw      $t4, array($t2)
        move    $t2, $t3
        j       shift
place:  sw      $t1, array($t2)
        addi    $t0, $t0, 4
        blt     $t0, 4800, insert

        lw      $t0, array+400
        addu    $v0, $v0, $t0
        addi    $a0, $a0, -1
        bgtz    $a0, round
        jr      $ra
