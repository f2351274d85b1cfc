# SPDX-License-Identifier: GPL-3.0-or-later

INSPECTOR := $(BUILD)/lib/hls/inspect
RUNTIME_PRODUCTS += $(BUILD)/include/hls.h $(INSPECTOR)

$(BUILD)/include/hls.h: include/hls.h
	$(call say,GEN)
	$(Q)cp $< $@

$(INSPECTOR): $(BUILD)/obj/runtime/placement/inspect/main.o
	$(call say,LINK)
	$(Q)$(LINK) $^ -ldw -lelf -lstdc++
