#!/bin/sh
# How the files here were made, by the tools of commit 1cbf3e1. They are never made again.
set -e
for name in main member library; do mas $name.s; done
mipsel-linux-gnu-ar qcsD libmember.a member.o
mld -shared -o libnine.so library.o
mld -o static main.o member.o library.o
mld -o dynamic main.o -L. -lmember -lnine
for name in main member library; do mas -EB --delay-slots=none -o $name-EB.o $name.s; done
mld -o static-EB main-EB.o member-EB.o library-EB.o
mrun --report report.json --show width static
