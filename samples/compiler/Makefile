PROGRAM = factorials
include ../../packaging/mipskit.mk
