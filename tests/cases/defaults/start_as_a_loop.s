#: oracle spim mars
# A private _start below main is only a label.
main:   li    $s0, 2
_start: move  $a0, $s0
        li    $v0, 1
        syscall
        addi  $s0, $s0, -1
        bgtz  $s0, _start
        li    $v0, 10
        syscall
