# Tests for zero only after dividing, so gcd(9, 0) faults.
gcd:    rem     $t0, $a0, $a1
        move    $a0, $a1
        move    $a1, $t0
        bnez    $a1, gcd
        move    $v0, $a0
        jr      $ra
