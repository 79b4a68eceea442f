# Recursive Fibonacci, for the benchmark of the npm package, which defines N.
        .text
        .globl  main
main:   li      $a0, N
        jal     fib
        move    $a0, $v0
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall

fib:    bge     $a0, 2, recurse
        move    $v0, $a0
        jr      $ra
recurse:
        addiu   $sp, $sp, -12
        sw      $ra, 0($sp)
        sw      $s0, 4($sp)
        sw      $s1, 8($sp)
        move    $s0, $a0
        addiu   $a0, $a0, -1
        jal     fib
        move    $s1, $v0
        addiu   $a0, $s0, -2
        jal     fib
        addu    $v0, $v0, $s1
        lw      $ra, 0($sp)
        lw      $s0, 4($sp)
        lw      $s1, 8($sp)
        addiu   $sp, $sp, 12
        jr      $ra
