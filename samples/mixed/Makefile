# C and assembly calling each other. The compiler's output is left in build/main.s, to be read.
PROGRAM = mixed
SOURCES = main.c routines.s
include ../../packaging/mipskit.mk
