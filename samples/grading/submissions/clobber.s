# The answers would be right, but $s1 is not given back as it was found.
gcd:    beqz    $a1, done
        move    $s1, $a1
        rem     $a1, $a0, $a1
        move    $a0, $s1
        j       gcd
done:   move    $v0, $a0
        jr      $ra
