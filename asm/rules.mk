# The assembler. flex and bison write two of its files.

GENERATED := $(BUILD)/generated/asm
GENERATED_OBJECTS := $(BUILD)/obj/asm/lexer.o $(BUILD)/obj/asm/parser.o
ASM_OBJECTS := $(call objects,$(filter-out asm/cli/%,$(call sources,asm))) $(GENERATED_OBJECTS)

$(MAS): $(call objects,$(call sources,asm/cli)) $(ASM_OBJECTS) $(COMMON)
	@mkdir -p $(@D)
	$(LINK) $^ $(ELF_LIBRARIES) -o $@

$(GENERATED)/parser.c $(GENERATED)/parser.h &: asm/syntax/parser.y
	@mkdir -p $(GENERATED)
	bison -Wall -Wno-precedence -Werror --header=$(GENERATED)/parser.h -o $(GENERATED)/parser.c $<

$(GENERATED)/lexer.c: asm/syntax/lexer.l
	@mkdir -p $(@D)
	flex -o $@ $<

$(ASM_OBJECTS): | $(GENERATED)/parser.h

# The generators' own code is not written for our warnings.
$(GENERATED_OBJECTS): $(BUILD)/obj/asm/%.o: $(GENERATED)/%.c
	@mkdir -p $(@D)
	$(COMPILE) -Wall -Wno-unused $(WERROR) -c $< -o $@
