PROGRAM = hello
include ../../packaging/mipskit.mk
