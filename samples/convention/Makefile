PROGRAM = convention
include ../mipskit.mk
