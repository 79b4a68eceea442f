# Both routines take an array in $a0 and its length, at least 1, in $a1.
# Labels without .globl are private, so other files are free to use the same names.
        .text
        .globl  sum, largest

sum:    li      $v0, 0
add_next:
        lw      $t0, 0($a0)
        add     $v0, $v0, $t0
        addiu   $a0, $a0, 4
        addiu   $a1, $a1, -1
        bgtz    $a1, add_next
        jr      $ra

largest:
        lw      $v0, 0($a0)
compare_next:
        lw      $t0, 0($a0)
        ble     $t0, $v0, not_larger
        move    $v0, $t0
not_larger:
        addiu   $a0, $a0, 4
        addiu   $a1, $a1, -1
        bgtz    $a1, compare_next
        jr      $ra
