# Grades every NAME.s in a folder into one table: make -j8 SUBMISSIONS=FOLDER
# What went wrong for each is in build/NAME.log, and the state at the end in build/NAME.json.
SUBMISSIONS ?= submissions
OUT ?= build
MIPSKIT_BIN ?= ../../build/bin
export PATH := $(abspath $(MIPSKIT_BIN)):$(PATH)

# Students choose their files' names, and Make and the shell would obey some characters in them.
find_submissions = $(shell LC_ALL=C find '$(SUBMISSIONS)' -maxdepth 1 -name '*.s' $(1))
ODD_NAME := -name '*[!A-Za-z0-9._-]*'
ifneq ($(call find_submissions,$(ODD_NAME) -fprint /dev/stderr -printf x),)
$(error rename the files above, using only letters, digits, '.', '_' and '-')
endif
ROWS := $(patsubst %.s,$(OUT)/%.row,$(sort $(call find_submissions,-printf '%f\n')))

.PHONY: all run clean
.DELETE_ON_ERROR:
all: $(OUT)/grades.txt

run: all
	@cat $(OUT)/grades.txt

$(OUT)/grades.txt: $(ROWS) $(SUBMISSIONS)
	@printf '%-20s %-10s %s\n' submission verdict score | cat - $(ROWS) > $@

$(OUT)/%.row: $(SUBMISSIONS)/%.s $(OUT)/tests/main.o tests/answers.txt grade.sh
	@sh grade.sh $< $(OUT)/$* $(OUT)/tests/main.o > $@

$(OUT)/tests/main.o: tests/main.s
	@mkdir -p $(@D)
	mas -o $@ $<

clean:
	rm -rf $(OUT)
