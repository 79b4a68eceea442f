# Getting what the build needs, and installing what it makes.

BUILD_PACKAGES = gcc libc6-dev binutils flex bison pkg-config python3 check help2man \
	libelf-dev libdw-dev zlib1g-dev libzstd-dev libedit-dev libjansson-dev libpng-dev \
	$(if $(filter x86_64,$(shell uname -m)),libzydis-dev)
PEER_PACKAGES := binutils-mipsel-linux-gnu binutils-mips-linux-gnu gcc-mipsel-linux-gnu \
	libc6-dev-mipsel-cross gcc-mips-linux-gnu libc6-dev-mips-cross clang-19 lld-19 qemu-user spim \
	gdb-multiarch iverilog chromium tmux valgrind time
LINT_PACKAGES := clang-format clang-tidy clang-19 libclang-rt-19-dev

.PHONY: deps deps-dev
deps:
	@sh docs/install/deps.sh $(BUILD_PACKAGES)

deps-dev:
	@sh docs/install/deps.sh $(BUILD_PACKAGES) $(PEER_PACKAGES) $(LINT_PACKAGES)

# In `make -j deps test`, nothing may start before its packages are there.
ifneq ($(filter deps deps-dev,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
