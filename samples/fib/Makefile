PROGRAM = fib
include ../../packaging/mipskit.mk
