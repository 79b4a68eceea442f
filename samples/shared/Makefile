# One program, linked twice. The static one carries a copy of the library, and the dynamic one only
# its name. So when the library is replaced, the dynamic one changes without being linked again.
PROGRAM = static
SOURCES = main.s
LIBRARIES = $(OUT)/libgreet.a
include ../../packaging/mipskit.mk

all: $(OUT)/dynamic $(OUT)/french/libgreet.so

$(OUT)/libgreet.a $(OUT)/libgreet.so: $(OUT)/english.o

# Given both kinds of library, -l takes the shared one.
$(OUT)/dynamic: $(OUT)/main.o | $(OUT)/libgreet.so
	$(MLD) -o $@ $< -L $(OUT) -lgreet

$(OUT)/french/libgreet.so: $(OUT)/french.o
	@mkdir -p $(@D)
	$(MLD) -shared -o $@ $<

# The loader looks for a library beside the program, so copies of both go beside the French one.
.PHONY: compare
compare: all
	@echo "As linked:"
	$(MRUN) $(MRUNFLAGS) $(OUT)/static
	$(MRUN) $(MRUNFLAGS) $(OUT)/dynamic
	@echo "With the library replaced:"
	cp $(OUT)/static $(OUT)/dynamic $(OUT)/french
	$(MRUN) $(MRUNFLAGS) $(OUT)/french/static
	$(MRUN) $(MRUNFLAGS) $(OUT)/french/dynamic
