# The listing and --explain name the tool that was chosen, and the line that showed it.
printf 'main: li $t0, 3\nsubi $t0, $t0, 1\nli $v0, 10\nsyscall\n' > a.s
mas --listing=a.lst a.s
grep 'MARS.*a\.s:2' a.lst
exits 0 mrun --explain a.s
grep 'MARS.*a\.s:2' said
exits 0 mrun --explain --compat=spim a.s
grep 'SPIM.*--compat=spim' said
