# SPDX-License-Identifier: GPL-3.0-or-later
# `make bench` builds the same sources with each library's own wrapper. `CASES` picks groups of
# benchmarks, `ROUNDS` sets how often each runs, and `QUICK=1` only shows that they work.

BENCH_RESULTS := $(BUILD)/bench$(if $(QUICK),-quick)
COMPARED := messages shared pending files crowd idle
BENCH_PROGRAMS := $(addprefix $(APPS)/,limits hls/bench/scale openmpi/bench/malloc \
    per-cache/mesh per-cache/matrix hls/bench/misses openmpi/bench/misses \
    openmpi/bench/contention witnessed-eos hls/bench/singles no-keys.so \
    peak openmpi/bench/allocating hls/bench/equal openmpi/bench/equal \
    $(foreach library,hls openmpi,$(library)/bench/access $(library)/bench/hosts) \
    $(foreach library,hls openmpi mpich,$(COMPARED:%=$(library)/bench/%)))

$(BENCH_PROGRAMS): apps/bench/measure.h

# Otherwise where a function happens to start matters more than how it reaches its data.
$(APPS)/%/bench/access: APP_FLAGS += -falign-functions=64

$(APPS)/hls/bench/misses: APP_FLAGS += --profile

$(APPS)/witnessed-eos: apps/eos.c apps/bench/witness.c apps/app.h
	$(call say,CC)
	$(Q)mpicc.openmpi -Wno-unknown-pragmas $(APP_FLAGS) $(filter %.c,$^) -o $@ -lm

$(APPS)/limits $(APPS)/peak: $(APPS)/%: apps/bench/%.c
	$(call say,CC)
	$(Q)$(CC) $(APP_FLAGS) $< -o $@ -pthread

$(APPS)/no-keys.so: apps/bench/no-keys.c
	$(call say,CC)
	$(Q)$(CC) $(APP_FLAGS) -shared -fPIC $< -o $@

.PHONY: bench bench-programs
bench-programs: apps $(BENCH_PROGRAMS)

bench: deps
	@build-aux/install-packages build-aux/packages/bench.txt
	@$(MAKE) -j$(JOBS) bench-programs
	@apps/bench/run $(BUILD) $(BENCH_RESULTS) $(CASES)
	@apps/bench/report $(BENCH_RESULTS)
