# Where two tools would read a line differently, mas says which reading it took.
printf 'main: .set noat\n.set at\naddi $a0, $t0, 40000\nli $v0, 10\nsyscall\n' > a.s
exits 0 mas a.s
grep 'a\.s:3:.*warning.*16 bits' said
printf 'main: add $t0, $t1 #1\n' > b.s
exits 0 mas b.s
grep "b\.s:1:.*warning.*'#' starts a comment" said
