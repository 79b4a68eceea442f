# Doubles 100 words and adds them up. The loop is ordered so that nothing stalls, and so that the
# branch does not depend on the addu before it: --delay-slots=fill can move that into the slot.
        .data
numbers:
        .word   7:100

        .text
        .globl  main
main:   la      $t0, numbers
        addiu   $t1, $t0, 400
        li      $a0, 0
loop:   lw      $t2, 0($t0)
        addiu   $t0, $t0, 4
        sll     $t2, $t2, 1
        addu    $a0, $a0, $t2
        bne     $t0, $t1, loop

        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall
        li      $v0, 10                 # exit
        syscall
