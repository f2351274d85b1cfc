# SPDX-License-Identifier: GPL-3.0-or-later
# Each tool has a folder with a module.mk, which adds its files to TOOL_PRODUCTS.

# A tool cannot load libhls, which would restart it under hlsrun. It takes the objects that it
# needs from this archive, where hls_stop speaks in the tool's name.
TOOL_LIBRARY := $(BUILD)/obj/tools.a
TOOL_LIBRARIES := -lhwloc -lm
TOOL_PRODUCTS :=
include $(wildcard tools/*/module.mk)
PRODUCTS += $(TOOL_PRODUCTS)

.PHONY: tools
tools: $(TOOL_PRODUCTS)

$(TOOL_LIBRARY): $(call objects,$(wildcard tools/common/*.c)) \
                 $(filter-out %/job/stop.o,$(LIBHLS_OBJECTS))
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcsT $@ $^
