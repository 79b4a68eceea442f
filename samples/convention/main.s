# The o32 calling convention in full. The first four arguments go in $a0-$a3, and the rest on the
# stack, above four words that the callee may use to keep the first four.
#
#   main's frame:   28  $ra
#                   24  unused, to keep the frame a multiple of 8 bytes
#                   20  sixth argument
#                   16  fifth argument
#                    0  room for $a0-$a3
        .text
        .globl  main
main:   addiu   $sp, $sp, -32
        sw      $ra, 28($sp)

        li      $a0, 1
        li      $a1, 2
        li      $a2, 3
        li      $a3, 4
        li      $t0, 5
        sw      $t0, 16($sp)
        li      $t0, 6
        sw      $t0, 20($sp)
        jal     sum_of_squares

        move    $a0, $v0
        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall

        lw      $ra, 28($sp)
        addiu   $sp, $sp, 32
        jr      $ra
