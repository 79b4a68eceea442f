# The loader, the simulator, and mrun, whose driver alone also sees the assembler and the linker.

DRIVER_SOURCES := $(wildcard sim/driver/*.c)

# The translator needs x86-64 and Zydis 4, which it loads by this name. "make ZYDIS=" leaves it out.
ZYDIS ?= $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),$(shell readelf -d $$($(CC) -print-file-name=libZydis.so) 2>/dev/null | grep -o 'libZydis\.so\.4[.0-9]*'))
ZYDIS := $(ZYDIS)
LEFT_OUT := $(if $(ZYDIS),sim/jit/absent.c,$(filter-out %/absent.c,$(wildcard sim/jit/*.c)))
PROJECT_FLAGS += -DZYDIS_SONAME='"$(ZYDIS)"'

SIM_SOURCES := $(filter-out $(DRIVER_SOURCES) $(LEFT_OUT),$(wildcard loader/*.c sim/*.c sim/*/*.c))
SIM_OBJECTS := $(call objects,$(SIM_SOURCES))
SIM_LIBRARIES = $(call libraries,edit tinfo bsd md png jansson) $(ELF_LIBRARIES) -lm

# The program's rounding mode and flags are the host's, so each operation must happen as written.
$(BUILD)/obj/sim/fpu.o: PROJECT_FLAGS += -frounding-math -ftrapping-math -ffp-contract=off -fno-math-errno

# Position-independent, which leaves the low 4 GiB of addresses free for the simulated program.
$(MRUN): $(call objects,$(DRIVER_SOURCES)) $(SIM_OBJECTS) $(ASM_OBJECTS) $(LD_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -pie $^ $(SIM_LIBRARIES) -o $@
