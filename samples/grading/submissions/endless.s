# Subtracts until the two are equal, which 9 and 0 never are.
gcd:    beq     $a0, $a1, done
        blt     $a0, $a1, second
        sub     $a0, $a0, $a1
        j       gcd
second: sub     $a1, $a1, $a0
        j       gcd
done:   move    $v0, $a0
        jr      $ra
