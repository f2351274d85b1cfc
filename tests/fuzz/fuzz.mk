# SPDX-License-Identifier: GPL-3.0-or-later
# The fuzzers are part of the tree that has ASan and UBSan.

FUZZ_SECONDS ?= 600
FUZZ_SEED    ?= 1

$(BUILD)/fuzz/relax: $(call objects,$(filter-out %/hls-relax.c,$(wildcard linker/*.c)))
$(BUILD)/fuzz/loading: WRAPPED = -Wl,--wrap=mmap,--wrap=munmap
$(BUILD)/fuzz/loading: $(call objects,$(addprefix runtime/,launcher/program.c launcher/obstacles.c \
    libc/wrapped.c glibc/objects.c job/memory.c job/stop.c record/record.c stacks/owners.c \
    $(addprefix loader/,bounds clone debug-file dynamic module relocations sharing)))

FUZZERS := $(BUILD)/fuzz/relax $(BUILD)/fuzz/loading
$(FUZZERS): $(BUILD)/fuzz/%: $(call objects,tests/fuzz/%.c tests/fuzz/mutate.c)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(WRAPPED) -lelf

.PHONY: fuzz fuzzers
fuzzers: $(FUZZERS)

fuzz: linker
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g' fuzzers
	@rm -rf $(BUILD)/fuzzing && mkdir $(BUILD)/fuzzing && cd $(BUILD)/fuzzing && \
	    TESTS=$(CURDIR)/tests BUILD=$(abspath $(BUILD)) FUZZ_SECONDS=$(FUZZ_SECONDS) \
	    FUZZ_SEED=$(FUZZ_SEED) bash $(CURDIR)/tests/fuzz/damaged-elf-files.sh
