# What the compiler of a compiler course might make of this:
#
#     var n, product;
#     n := 1; product := 1;
#     while n <= 10 do
#         product := product * n; write(product); n := n + 1
#     end
#
# The globals are never declared: n is at 0($gp) and product at 4($gp). mulo traps on overflow,
# so raising the 10 to 13 stops the program at that line.
        .text
        .globl  main
main:
        li      $t0, 1
        sw      $t0, 0($gp)             # n := 1
        li      $t0, 1
        sw      $t0, 4($gp)             # product := 1
.L1:
        lw      $t0, 0($gp)
        li      $t1, 10
        sle     $t0, $t0, $t1           # n <= 10
        beqz    $t0, .L2
        lw      $t0, 4($gp)
        lw      $t1, 0($gp)
        mulo    $t0, $t0, $t1
        sw      $t0, 4($gp)             # product := product * n
        lw      $a0, 4($gp)
        li      $v0, 1
        syscall                         # write(product)
        la      $a0, .Lnewline
        li      $v0, 4
        syscall
        lw      $t0, 0($gp)
        li      $t1, 1
        add     $t0, $t0, $t1
        sw      $t0, 0($gp)             # n := n + 1
        j       .L1
.L2:
        li      $v0, 10
        syscall

        .data
.Lnewline:
        .asciiz "\n"
