# Runs a hand-written program for as long as SPIM needs, and prints its result.
        .globl  main
        .text
main:   li      $a0, 1
        jal     work
finished:
        move    $a0, $v0
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
