# SPDX-License-Identifier: GPL-3.0-or-later

HLSPROF := $(BUILD)/bin/hlsprof
HLSPROF_OBJECTS := $(call objects,$(wildcard tools/hlsprof/*.c tools/hlsprof/*/*.c))
TOOL_PRODUCTS += $(HLSPROF)

# The compiler does not list the files that EMBED takes in.
$(HLSPROF_OBJECTS): $(wildcard $(addprefix tools/hlsprof/,*.sql */*.sql page/*.js page/*.css))

$(HLSPROF): $(HLSPROF_OBJECTS) $(DEBUG_INFO_OBJECTS) $(TOOL_LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) -Wl,-rpath,'$$ORIGIN/../lib/hls' $^ $(TOOL_LIBRARIES) -lsqlite3 \
	    $(DEBUG_INFO_LIBRARIES)
