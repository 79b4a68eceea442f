#: fails mas
#: says swap the operands
        c.gt.s $f0, $f2
