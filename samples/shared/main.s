# Uses a function and a variable that are both in the library.
        .text
        .globl  main
main:   addiu   $sp, $sp, -24
        sw      $ra, 20($sp)
        la      $a0, audience
        jal     greet
        lw      $ra, 20($sp)
        addiu   $sp, $sp, 24
        jr      $ra
