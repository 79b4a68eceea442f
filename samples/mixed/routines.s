        .text
        .globl  print_number, sum_of_scores

# void print_number(int number). C has no way of its own to make a system call.
print_number:
        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall
        jr      $ra

# int sum_of_scores(const int *numbers, int count)
# The frame's lowest 16 bytes are left free: a C function may keep its arguments there.
sum_of_scores:
        addiu   $sp, $sp, -32
        sw      $ra, 28($sp)
        sw      $s2, 24($sp)
        sw      $s1, 20($sp)
        sw      $s0, 16($sp)
        move    $s0, $a0                # the next number
        move    $s1, $a1                # how many are left
        li      $s2, 0                  # the sum
next:   blez    $s1, done
        lw      $a0, 0($s0)
        jal     score                   # in main.c
        add     $s2, $s2, $v0
        addiu   $s0, $s0, 4
        addiu   $s1, $s1, -1
        j       next
done:   move    $v0, $s2
        lw      $s0, 16($sp)
        lw      $s1, 20($sp)
        lw      $s2, 24($sp)
        lw      $ra, 28($sp)
        addiu   $sp, $sp, 32
        jr      $ra
