#: fails mas
#: says use addu first
        lw $t0, x($t1+$t2)
x:
