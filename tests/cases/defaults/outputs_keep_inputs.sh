# No output replaces a source behind a link, a loaded library or another output.
printf '.globl main\nmain: jal f\nli $v0, 10\nsyscall\n' > main.s
printf '.globl f\nf: jr $ra\n' > util.s
mas main.s; mas util.s; mld -shared -o libu.so util.o; mld -o dyn main.o -L. -lu
ln -s main.s soft.o; ln util.s hard.o
cksum main.s util.s main.o util.o libu.so dyn > before
exits 1 mas -o soft.o main.s
exits 1 mas -o hard.o util.s
exits 1 mas --listing=util.s main.s
exits 1 mld -o util.s main.o util.o
exits 1 mld -Map main.o util.o
exits 1 mld -o twice --html twice main.o util.o
exits 125 mrun --report libu.so dyn
exits 125 mrun --trace=util.o dyn
cksum main.s util.s main.o util.o libu.so dyn | cmp - before
test ! -e twice
