PROGRAM = factorials
include ../mipskit.mk
