# `make fuzz` is a short, repeatable run of each libFuzzer target. For a long one:
#
#     make fuzz FUZZ_FLAGS=-max_total_time=600 [ONLY=link]
#
# Inputs worth keeping collect in build/fuzz/corpus, and one that fails is left in build/fuzz.

FUZZ_FLAGS ?= -seed=1 -runs=10000
FUZZ_TARGETS := $(or $(ONLY),$(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c)))

.PHONY: fuzz fuzzing
fuzz:
	+$(SUBMAKE) all
	$(PYTHON) -m tests.fuzz.seeds $(BUILD)/fuzz/corpus
	+$(SUBMAKE) fuzzing BUILD=$(BUILD)/fuzz CC=$(CLANG) CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'

fuzzing: $(FUZZ_TARGETS:%=fuzzing-%)

fuzzing-%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	cd $(BUILD) && ./fuzz_$* -max_len=8192 -close_fd_mask=2 -timeout=60 -rss_limit_mb=6000 $(FUZZ_FLAGS) corpus/$* > $*.log 2>&1 \
		|| { tail -n 60 $*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

.PRECIOUS: $(BUILD)/fuzz_%
$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/entry.c tests/fuzz/sandbox.c) $(PRODUCT_ARCHIVE)
	$(LINK) -fsanitize=fuzzer $^ $(SIM_LIBRARIES) -o $@
