# SPDX-License-Identifier: GPL-3.0-or-later

COLLECTOR := $(BUILD)/lib/hls/libhls-collector.so
TOOL_PRODUCTS += $(COLLECTOR)

$(BUILD)/obj/tools/collector/%.o: MODULE_FLAGS = -ftls-model=initial-exec
$(BUILD)/obj/tools/collector/digest.o: MODULE_FLAGS = -ftree-vectorize
$(BUILD)/obj/tools/collector/inputs.o: MODULE_FLAGS = -fexceptions

$(COLLECTOR): $(call objects,$(wildcard tools/collector/*.c) $(ARCH)/stores.c) $(LIBHLS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' $^ -lelf -lhwloc -lnuma -lxxhash
