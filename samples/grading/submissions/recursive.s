# Right, by recursion.
gcd:    move    $v0, $a0
        beqz    $a1, done
        addiu   $sp, $sp, -8
        sw      $ra, 4($sp)
        move    $a0, $a1
        rem     $a1, $v0, $a1
        jal     gcd
        lw      $ra, 4($sp)
        addiu   $sp, $sp, 8
done:   jr      $ra
