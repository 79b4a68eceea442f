# Three files and a static library. The linker takes only the members that the program needs:
# `make explain` says why it took each, and lib/print_hex.s is not among them.
PROGRAM = scores
SOURCES = main.s scores.s statistics.s
LIBRARIES = $(OUT)/libprint.a
include ../../packaging/mipskit.mk

$(OUT)/libprint.a: $(OUT)/lib/print_line.o $(OUT)/lib/print_hex.o
