# Does not assemble.
gcd:    mvoe    $v0, $a0
        jr      $ra
