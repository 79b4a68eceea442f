#: oracle spim
#: mrun --compat=spim
#: mas --compat=spim
# SPIM never runs the code above main.
        li    $a0, 7
        li    $v0, 1
        syscall
main:   li    $a0, 1
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
