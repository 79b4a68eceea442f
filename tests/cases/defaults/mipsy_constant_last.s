#: oracle spec
# mipsy takes a constant for a source register of mult, div, mthi and not.
main:   li    $t0, 6
        multu $t0, 7
        mflo  $a0
        jal   show
        div   45, $t0
        mfhi  $a0
        jal   show
        mtlo  9
        mflo  $a0
        jal   show
        not   $a0, 4
        jal   show
        li    $v0, 10
        syscall
show:   li    $v0, 1
        syscall
        jr    $ra
