# Seeking far and ftruncate count against --max-output, and so do the assembler's messages.
start='.globl __start\n__start: la $a0, name\nli $a1, 0x101\nli $a2, 0600\nli $v0, 4005\nsyscall\nmove $s0, $v0\n'
finish='li $a0, 0\nli $v0, 4001\nsyscall\n.data\nname: .asciiz "big"\n'
seek='move $a0, $s0\nli $a1, 900000000\nli $a2, 0\nli $v0, 4019\nsyscall\n'
write='move $a0, $s0\nla $a1, name\nli $a2, 1\nli $v0, 4004\nsyscall\n'
grow='move $a0, $s0\nli $a1, 900000000\nli $v0, 4093\nsyscall\n'
for middle in "$seek$write" "$grow"; do
    printf "$start$middle$finish" > a.s
    exits 124 mrun --max-output 1000 a.s
    test "$(wc -c < big)" -le 1000
done
printf '.rept 9000\n.warning "%s"\n.endr\nmain: nop\n' "$(seq -s - 2000)" > b.s
exits 0 mrun --sandbox --max-output 1000 b.s
test "$(wc -c < said)" -lt 5000
