GENERATED := $(BUILD)/generated/asm
ASM_OWN_OBJECTS := $(call objects,$(filter-out asm/main.c,$(wildcard asm/*.c)))
ASM_OBJECTS := $(ASM_OWN_OBJECTS) $(BUILD)/obj/asm/lexer.o $(BUILD)/obj/asm/parser.o

$(MAS): $(call objects,asm/main.c) $(ASM_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(ELF_LIBRARIES) -o $@

$(GENERATED)/parser.c $(GENERATED)/parser.h &: asm/parser.y
	@mkdir -p $(GENERATED)
	bison -Wall -Wno-precedence -Werror --header=$(GENERATED)/parser.h -o $(GENERATED)/parser.c $<

$(GENERATED)/lexer.c: asm/lexer.l
	@mkdir -p $(@D)
	flex -o $@ $<

$(ASM_OBJECTS): | $(GENERATED)/parser.h

# The generators' own code is not written for our warnings.
$(BUILD)/obj/asm/lexer.o $(BUILD)/obj/asm/parser.o: $(BUILD)/obj/asm/%.o: $(GENERATED)/%.c
	@mkdir -p $(@D)
	$(COMPILE) -Wall -Wno-unused $(WERROR) -c $< -o $@
