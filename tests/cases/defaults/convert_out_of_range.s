#: oracle mars
# MARS gives the nearest integer that there is, and 0 for a NaN.
.eqv PRINT_INT 1
        .data
values: .float 3e10, -3e10, 0.0
        .text
main:   l.s     $f0, values
        jal     show
        l.s     $f0, values+4
        jal     show
        l.s     $f0, values+8
        div.s   $f0, $f0, $f0
        jal     show
        li      $v0, 10
        syscall
show:   cvt.w.s $f0, $f0
        mfc1    $a0, $f0
        li      $v0, PRINT_INT
        syscall
        jr      $ra
