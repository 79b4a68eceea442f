# The linker. Its start-up routine and its web page are real files, which are built into it.

LD_DRIVER_SOURCES := ld/main.c ld/options.c
LD_OBJECTS := $(call objects,$(filter-out $(LD_DRIVER_SOURCES),$(wildcard ld/*.c)))
LD_GENERATED := $(BUILD)/generated/ld
LINK += -pthread

$(MLD): $(call objects,$(LD_DRIVER_SOURCES)) $(LD_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(ELF_LIBRARIES) -o $@

# One start-up routine for each byte order, with delay slots and without.
CRT0_OBJECTS := $(foreach kind,EL-nop EB-nop EL-none EB-none,$(LD_GENERATED)/crt0-$(kind).o)
$(CRT0_OBJECTS): $(LD_GENERATED)/crt0-%.o: ld/crt0.s $(MAS)
	@mkdir -p $(@D)
	$(MAS) -$(subst -, --delay-slots=,$*) $< -o $@

$(CRT0_OBJECTS:.o=.inc): %.inc: %.o
	$(embed)

PAGE_SCRIPTS := $(addprefix ld/page/,model.js columns.js lesson.js controls.js)
$(LD_GENERATED)/page/page.js: $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	cat $^ > $@

$(LD_GENERATED)/page/page.js.inc: $(LD_GENERATED)/page/page.js
	$(embed)

$(LD_GENERATED)/page/%.inc: ld/page/%
	$(embed)

$(BUILD)/obj/ld/entry.o: $(CRT0_OBJECTS:.o=.inc)
$(BUILD)/obj/ld/html.o: $(addprefix $(LD_GENERATED)/page/,page.html.inc page.css.inc page.js.inc)
