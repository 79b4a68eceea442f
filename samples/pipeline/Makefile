# `make compare` times one loop on the five-stage pipeline, with a nop in its delay slot and with
# the slot filled. The loop runs 100 times, and filling saves a cycle on each.
PROGRAM = sum
include ../../packaging/mipskit.mk

.PHONY: compare
compare:
	$(MRUN) $(MRUNFLAGS) --pipeline --delay-slots=nop sum.s
	$(MRUN) $(MRUNFLAGS) --pipeline --delay-slots=fill sum.s
