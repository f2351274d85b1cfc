# SPDX-License-Identifier: GPL-3.0-or-later
# Each tool has a folder with a module.mk, which adds its files to TOOL_PRODUCTS.

TOOL_LIBRARY := $(call objects,$(wildcard tools/common/*.c)) $(CORE)
TOOL_LIBRARIES := -lhwloc -lm
TOOL_PRODUCTS :=
include $(wildcard tools/*/module.mk)
PRODUCTS += $(TOOL_PRODUCTS)

.PHONY: tools
tools: $(TOOL_PRODUCTS)
