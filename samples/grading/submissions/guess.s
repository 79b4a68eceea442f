# Wrong: the difference is the answer only now and then.
gcd:    sub     $v0, $a0, $a1
        abs     $v0, $v0
        jr      $ra
