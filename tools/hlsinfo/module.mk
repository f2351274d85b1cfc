# SPDX-License-Identifier: GPL-3.0-or-later

TOOL_PRODUCTS += $(BUILD)/bin/hlsinfo

# The loops must wait for memory, not for the processor.
$(BUILD)/obj/tools/hlsinfo/kernels.o: MODULE_FLAGS = -ftree-vectorize -funroll-loops

$(BUILD)/bin/hlsinfo: $(call objects,$(wildcard tools/hlsinfo/*.c)) $(TOOL_LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TOOL_LIBRARIES) -ljansson
