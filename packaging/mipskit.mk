# Rules for a MIPS program. A whole Makefile can be:
#
#     PROGRAM = game
#     SOURCES = main.s board.s
#     include mipskit.mk
#
# `make` builds $(OUT)/$(PROGRAM). `make run`, `make check` and `make debug` run it plainly, with
# run-time checks and in the debugger. `make explain` shows the link, and `make clean` removes $(OUT).

PROGRAM ?= program
SOURCES ?= $(wildcard main.s) $(filter-out main.s,$(sort $(wildcard *.s)))
# Paths of .a and .so files. To have one built, name its objects: $(OUT)/libx.a: $(OUT)/x.o
LIBRARIES ?=
OUT ?= build
# MASFLAGS, MLDFLAGS and MRUNFLAGS go to the tools, and ARGS to the program.

# The tools that this file was installed or built with; failing that, those on the PATH.
mipskit_here := $(dir $(lastword $(MAKEFILE_LIST)))
MIPSKIT_BIN ?= $(patsubst %/mas,%,$(firstword $(wildcard $(mipskit_here)../bin/mas $(mipskit_here)../build/bin/mas)))
MAS ?= $(addsuffix /,$(MIPSKIT_BIN))mas
MLD ?= $(addsuffix /,$(MIPSKIT_BIN))mld
MRUN ?= $(addsuffix /,$(MIPSKIT_BIN))mrun

# For C among the SOURCES. It has no C library, and is called by the usual start-up routine.
MIPS_CC ?= mipsel-linux-gnu-gcc
MIPS_CFLAGS ?= -O2 -g

OBJECTS = $(patsubst %,$(OUT)/%.o,$(basename $(SOURCES)))

.PHONY: all run check debug explain clean
.DELETE_ON_ERROR:
.PRECIOUS: $(OUT)/%.s
all: $(OUT)/$(PROGRAM)

$(OUT)/$(PROGRAM): $(OBJECTS) $(LIBRARIES)
	$(MLD) $(MLDFLAGS) -o $@ $(OBJECTS) $(LIBRARIES)

$(OUT)/%.o: %.s
	@mkdir -p $(@D)
	$(MAS) $(MASFLAGS) --MD $@.d -o $@ $<

$(OUT)/%.o: %.asm
	@mkdir -p $(@D)
	$(MAS) $(MASFLAGS) --MD $@.d -o $@ $<

$(OUT)/%.o: $(OUT)/%.s
	$(MAS) $(MASFLAGS) -o $@ $<

$(OUT)/%.s: %.c
	@mkdir -p $(@D)
	$(MIPS_CC) $(MIPS_CFLAGS) -ffreestanding -fno-pic -mno-abicalls -MMD -MP -MT $@ -MF $@.d -S -o $@ $<

$(OUT)/%.a:
	@rm -f $@
	$(AR) rcs $@ $^

$(OUT)/%.so:
	$(MLD) -shared -o $@ $^

run: all
	$(MRUN) $(MRUNFLAGS) $(OUT)/$(PROGRAM) $(if $(ARGS),-- $(ARGS))

check: all
	$(MRUN) --check $(MRUNFLAGS) $(OUT)/$(PROGRAM) $(if $(ARGS),-- $(ARGS))

debug: all
	$(MRUN) --debug $(MRUNFLAGS) $(OUT)/$(PROGRAM) $(if $(ARGS),-- $(ARGS))

explain: $(OBJECTS) $(LIBRARIES)
	$(MLD) --explain $(MLDFLAGS) -o $(OUT)/$(PROGRAM) $(OBJECTS) $(LIBRARIES)

clean:
	rm -rf $(OUT)

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
# An included file that has since been deleted is no reason to stop.
%.inc: ;
