# SPDX-License-Identifier: GPL-3.0-or-later
# The example programs, which are not installed. $(APPS) has a folder for each way to build them.

APPS := $(BUILD)/apps
APP_NAMES := $(basename $(notdir $(wildcard apps/*.c)))
# The builds are compared, and a short loop that straddles a cache line can run at half speed.
APP_FLAGS := $(C_STANDARD) $(DEFINES) $(WARNINGS) -O3 -g -falign-loops=64

# $(call app_rule,FOLDER,COMPILER,PREREQUISITES)
define app_rule
$(APPS)/$(1)/%: apps/%.c apps/app.h $(3)
	$$(call say,CC)
	$(Q)$(2) $$(APP_FLAGS) $$< -o $$@ $$(APP_LIBRARIES) -lm
endef
$(eval $(call app_rule,hls,$(BUILD)/bin/hlscc,$(BUILD)/lib/hls.so | all))
$(eval $(call app_rule,per-cache,$(BUILD)/bin/hlscc -DPER_CACHE,$(BUILD)/lib/hls.so | all))
$(foreach mpi,openmpi mpich,$(eval $(call app_rule,site-$(mpi), \
    $(BUILD)/bin/hlscc --mpi=mpicc.$(mpi) -Wno-stringop-overflow,$(BUILD)/lib/hls.so | all)))
$(eval $(call app_rule,openmpi,$(OPEN_MPI_CC) -Wno-unknown-pragmas,$(OPEN_MPI_RELEASE)))
$(eval $(call app_rule,mpich,mpicc.mpich -Wno-unknown-pragmas))

.PHONY: apps demo run-demo
apps: $(APP_NAMES:%=$(APPS)/hls/%) $(APP_NAMES:%=$(APPS)/openmpi/%) $(APPS)/peak

demo: deps
	@$(MAKE) -j$(JOBS) apps
	@$(MAKE) run-demo

# A make of its own, which finds the Open MPI that `deps` has installed.
run-demo:
	@MPIRUN=$(OPEN_MPI_RUN) apps/demo $(BUILD)

include apps/bench/bench.mk
