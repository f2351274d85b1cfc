# SPDX-License-Identifier: GPL-3.0-or-later
# `make bench` builds the same sources with each library's own wrapper. `CASES` picks groups of
# benchmarks and `ROUNDS` sets how often each runs.

BENCH := $(BUILD)/bench
BENCH_FLAGS := $(C_STANDARD) $(DEFINES) $(WARNINGS) -Wno-unknown-pragmas -O3 -g
COMPARED := messages shared crowd idle
BENCH_PROGRAMS := $(BENCH)/limits $(addprefix $(BENCH)/hls/,$(COMPARED) scale access cache) \
                  $(foreach peer,openmpi mpich,$(COMPARED:%=$(BENCH)/$(peer)/%))

# $(call bench_rule,LIBRARY,COMPILER,PREREQUISITES)
define bench_rule
$(BENCH)/$(1)%: apps/bench/%.c apps/bench/measure.h $(3)
	$$(call say,CC)
	$(Q)$(2) $(BENCH_FLAGS) $$< -o $$@ -pthread
endef
$(eval $(call bench_rule,hls/,$(BUILD)/bin/hlscc,$(BUILD)/lib/hls.so | all))
$(eval $(call bench_rule,openmpi/,mpicc.openmpi))
$(eval $(call bench_rule,mpich/,mpicc.mpich))
$(eval $(call bench_rule,,$(CC)))

.PHONY: bench bench-programs
bench-programs: $(BENCH_PROGRAMS)

bench: deps
	@build-aux/install-packages build-aux/packages/bench.txt
	@$(MAKE) -j$(JOBS) bench-programs
	@apps/bench/run $(BUILD) $(CASES)
	@apps/bench/report $(BENCH)/results
