# SPDX-License-Identifier: GPL-3.0-or-later
# `make bench` builds the same sources with each library's own wrapper. `CASES` picks groups of
# benchmarks, `ROUNDS` sets how often each runs, `RANKS` how many ranks take the place of two, and
# `QUICK=1` only shows that they work.

BENCH_RESULTS := $(BUILD)/bench$(if $(QUICK),-quick)
NEWER_PEERS := $(if $(shell command -v micromamba),openmpi5 mpich5)
COMPARED := messages shared pending files crowd idle solver transpose
BENCH_PROGRAMS := $(addprefix $(APPS)/,limits hls/bench/scale openmpi/bench/malloc \
    per-cache/mesh per-cache/matrix hls/bench/misses openmpi/bench/misses \
    openmpi/bench/contention witnessed-eos hls/bench/singles no-keys.so \
    peak openmpi/bench/allocating hls/bench/equal openmpi/bench/equal \
    $(foreach library,hls openmpi,$(library)/bench/access $(addprefix $(library)/bench/,hosts callback)) \
    $(foreach library,site-openmpi site-mpich mpich,$(addprefix $(library)/,eos ewald raytrace mesh \
        bench/access bench/shared bench/turns)) openmpi/bench/turns \
    $(foreach library,hls openmpi mpich $(NEWER_PEERS),$(COMPARED:%=$(library)/bench/%)))

$(BENCH_PROGRAMS): apps/bench/measure.h

# Otherwise where a function happens to start matters more than how it reaches its data.
$(APPS)/%/bench/access: APP_FLAGS += -falign-functions=64

$(APPS)/peers/mpicc.openmpi5:
	@apps/bench/peers $(abspath $(@D))

$(foreach peer,$(NEWER_PEERS),$(eval $(call app_rule,$(peer), \
    $(APPS)/peers/mpicc.$(peer) -Wno-unknown-pragmas,$(APPS)/peers/mpicc.openmpi5)))

$(APPS)/libcallee.so: apps/bench/callee.c
$(APPS)/no-keys.so: apps/bench/no-keys.c
$(APPS)/libcallee.so $(APPS)/no-keys.so:
	$(call say,CC)
	$(Q)$(CC) $(APP_FLAGS) -shared -fPIC $(filter %.c,$^) -o $@

$(APPS)/hls/bench/callback $(APPS)/openmpi/bench/callback: $(APPS)/libcallee.so
$(APPS)/%/bench/callback: private APP_LIBRARIES := -L$(APPS) -lcallee -Wl,-rpath,$(abspath $(APPS))

$(APPS)/hls/bench/misses: APP_FLAGS += --profile

$(APPS)/witnessed-eos: apps/eos.c apps/bench/witness.c apps/app.h
	$(call say,CC)
	$(Q)mpicc.openmpi -Wno-unknown-pragmas $(APP_FLAGS) $(filter %.c,$^) -o $@ -lm

$(APPS)/limits $(APPS)/peak: $(APPS)/%: apps/bench/%.c
	$(call say,CC)
	$(Q)$(CC) $(APP_FLAGS) $< -o $@ -pthread

.PHONY: bench bench-programs
bench-programs: apps $(BENCH_PROGRAMS)

bench: deps
	@build-aux/install-packages build-aux/packages/bench.txt
	@$(MAKE) -j$(JOBS) bench-programs
	@apps/bench/run $(BUILD) $(BENCH_RESULTS) $(CASES)
	@apps/bench/report $(BENCH_RESULTS)
