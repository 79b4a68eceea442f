# In a CPU lab whose data lies below 0x8000, lw and la are one instruction each.
printf '.data 0\n.word 0\nx: .word 5\n.text\nmain: lw $t0, x\nla $t1, x\n' > a.s
mas a.s
mld --oformat=hex -o image a.o
test "$(echo $(head -n 2 image.text))" = '8c080004 24090004'
