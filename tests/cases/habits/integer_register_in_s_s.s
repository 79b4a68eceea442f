#: fails mas
#: says use lw or sw
        s.s $a2, 8($sp)
