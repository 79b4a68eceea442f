# Both memory images are written, or neither is, and nothing else is left behind.
printf 'main: nop\n.data\n.word 1\n' > a.s
mas a.s
mkdir image.data
exits 1 mld --oformat=hex -o image a.o
test "$(echo $(ls -A))" = 'a.o a.s image.data out said'
