# SPDX-License-Identifier: GPL-3.0-or-later

HLSPROF := $(BUILD)/bin/hlsprof
HLSPROF_OBJECTS := $(call objects,$(wildcard tools/hlsprof/*.c tools/hlsprof/*/*.c))
TOOL_PRODUCTS += $(HLSPROF)

# The compiler does not list the files that EMBED takes in.
$(HLSPROF_OBJECTS): $(wildcard tools/hlsprof/*.sql tools/hlsprof/record/*.sql)

$(HLSPROF): $(HLSPROF_OBJECTS) $(TOOL_LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TOOL_LIBRARIES) -lsqlite3 -ldw -lelf -lstdc++
