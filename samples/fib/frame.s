# Two routines that do all the stack work, so that a function holds only its own logic.
# Every frame is the same four words:
#
#       12  $ra     8  $s2     4  $s1     0  $s0
#
# To call a function, put its address in $t9 and `jal call`. It may use $s0-$s2 and call others
# freely, and it ends with `j return`.
        .text
        .globl  call, return

call:   addiu   $sp, $sp, -16
        sw      $ra, 12($sp)
        sw      $s2, 8($sp)
        sw      $s1, 4($sp)
        sw      $s0, 0($sp)
        jr      $t9

return: lw      $s0, 0($sp)
        lw      $s1, 4($sp)
        lw      $s2, 8($sp)
        lw      $ra, 12($sp)
        addiu   $sp, $sp, 16
        jr      $ra
