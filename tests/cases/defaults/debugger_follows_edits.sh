# `run` builds the sources again, so it never runs what an edit has replaced.
program() { printf 'main: li $a0, %s\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n' "$1" > a.s; }
program 1111
: > out
{
    echo run
    until grep -q 1111 out; do sleep 0.05; done
    program 22222
    echo run
} | mrun --debug a.s > out
grep -q 22222 out
