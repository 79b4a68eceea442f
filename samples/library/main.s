# Prints the total and the best of the scores. Everything that it uses is in another file.
        .data
total_text:
        .asciiz "total: "
best_text:
        .asciiz "best: "

        .text
        .globl  main
main:   addiu   $sp, $sp, -24
        sw      $ra, 20($sp)

        la      $a0, scores
        lw      $a1, score_count
        jal     sum
        la      $a0, total_text
        move    $a1, $v0
        jal     print_line

        la      $a0, scores
        lw      $a1, score_count
        jal     largest
        la      $a0, best_text
        move    $a1, $v0
        jal     print_line

        lw      $ra, 20($sp)
        addiu   $sp, $sp, 24
        jr      $ra
