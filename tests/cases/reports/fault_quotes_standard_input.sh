# A source that came down a pipe is quoted like any other.
printf 'main: li $t0, 1\nlw $t1, ($t0)  # here\n' > a.s
exits 123 mrun - < a.s
grep '2 | lw $t1, ($t0)  # here' said
