# SPDX-License-Identifier: GPL-3.0-or-later

INSPECTOR := $(BUILD)/lib/hls/inspect
RUNTIME_PRODUCTS += $(INSPECTOR)

# For the programs that read debug information, which a job never does itself.
DEBUG_INFO_OBJECTS := $(call objects,runtime/stacks/inspect/debug-info runtime/stacks/owners)
DEBUG_INFO_LIBRARIES := -ldw -lelf -lstdc++

$(INSPECTOR): $(call objects,$(wildcard runtime/stacks/inspect/*.c)) $(DEBUG_INFO_OBJECTS)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(DEBUG_INFO_LIBRARIES)
