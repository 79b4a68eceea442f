PROGRAM = convention
include ../../packaging/mipskit.mk
