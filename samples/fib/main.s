# Prints fib(0) to fib(10), where fib(0) = fib(1) = 1. The frames are frame.s's business.
        .text
        .globl  main
main:   la      $t9, print_table
        j       call                    # not jal: print_table returns to main's caller

print_table:
        li      $s0, 0
next:   move    $a0, $s0
        la      $t9, fib
        jal     call
        move    $a0, $v0
        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall
        addi    $s0, $s0, 1
        ble     $s0, 10, next
        j       return

fib:    li      $v0, 1
        ble     $a0, 1, done
        move    $s0, $a0
        addi    $a0, $s0, -1
        la      $t9, fib
        jal     call
        move    $s1, $v0
        addi    $a0, $s0, -2
        la      $t9, fib
        jal     call
        add     $v0, $s1, $v0
done:   j       return
