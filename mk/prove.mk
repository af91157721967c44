# The proofs of docs/internals/proofs.md.

## KERNELS: for `make prove`, a regular expression for the kernels or parsers to prove (default all)

.PHONY: prove prove-quick setup-prove test-parser-proofs tidy-harnesses
prove: setup-prove ## prove the kernels and the parsers; skips what has not changed (minutes)
	@$(call campaign,proofs) -- $(call quote,$(KERNELS))

prove-quick: setup-prove ## the part of that which test-all runs
	@$(call campaign,proofs) --quick
test-all: prove-quick test-parser-proofs

test-parser-proofs: setup setup-prove ## that the parsers' proofs fail on planted faults
	$(PYTHON) -m pytest -m frama_c tests/proofs/test_parsers.py

setup-prove:
	@$(INSTALL) prove frama-c

lint: tidy-harnesses
tidy-harnesses:
	clang-tidy --quiet $(wildcard tools/evidence/proofs/parsers/*.c) -- -std=c11 -w -Iboot -Ifalcon \
		-Itools/evidence/proofs/parsers -Itests/mcuboot/port -Itests/mcuboot/stand_in

ASSEMBLY_SOURCES := $(sort $(wildcard falcon/asm/*.[Sc] boot/*.S))
KERNEL_SOURCES := $(ASSEMBLY_SOURCES) $(sort $(wildcard falcon/portable/*.c falcon/tables/*.c \
	boot/sha2.c boot/*_portable.c boot/tables/*.c)) falcon/util/notices.c \
	falcon/math/sampler.c falcon/math/ties.c falcon/round3/stream.c

$(BUILD)/kernels.stamp: FORCE
	$(call remember,$(KERNEL_SOURCES))

# The functions that this build has in assembly.
$(BUILD)/kernels.txt: $(call objects,$(ASSEMBLY_SOURCES)) $(BUILD)/kernels.stamp
	$(Q)$(CROSS)nm --print-file-name --extern-only --defined-only --quiet $(filter %.o,$^) > $@

# Every kernel, from which each proof links its own.
$(BUILD)/kernels.o: $(call objects,$(KERNEL_SOURCES)) $(BUILD)/kernels.stamp
	$(Q)$(LINKER) $(MACHINE_FLAGS) -r -o $@ $(filter %.o,$^) -Wl,--strip-debug -lc -lgcc
