# Runs a hand-written program for as long as QEMU needs, and writes the four bytes of its result.
        .globl  __start
        .text
__start:
        li      $a0, 250
        jal     work
        sw      $v0, 0($sp)
        li      $a0, 1
        move    $a1, $sp
        li      $a2, 4
        li      $v0, 4004
        syscall
        li      $a0, 0
        li      $v0, 4001
        syscall
