# SPDX-License-Identifier: GPL-3.0-or-later

EVENTS := $(BUILD)/lib/hls/libhls-events.so
TOOL_PRODUCTS += $(EVENTS)

$(EVENTS): $(call objects,$(wildcard tools/events/*.c))
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) $^ -lpapi -lpfm
