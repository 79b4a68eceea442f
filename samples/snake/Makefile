# `make run` plays the game in the terminal. `make screenshot` lets the snake run into the wall, and
# saves the last picture.
PROGRAM = snake
include ../../packaging/mipskit.mk
override MRUNFLAGS += --bitmap=32x20@0x10008000

.PHONY: screenshot
screenshot: all
	$(MRUN) $(MRUNFLAGS) --screenshot $(OUT)/snake.png $(OUT)/$(PROGRAM) < /dev/null
