PROGRAM = hello
include ../mipskit.mk
