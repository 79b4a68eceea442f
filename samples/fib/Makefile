PROGRAM = fib
include ../mipskit.mk
