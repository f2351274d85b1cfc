# SPDX-License-Identifier: GPL-3.0-or-later

COLLECTOR := $(BUILD)/lib/hls/libhls-collector.so
TOOL_PRODUCTS += $(COLLECTOR)

$(BUILD)/obj/tools/collector/%.o: MODULE_FLAGS = -ftls-model=initial-exec -fno-plt
$(BUILD)/obj/tools/collector/digest.o: MODULE_FLAGS = -ftree-vectorize
$(BUILD)/obj/tools/collector/inputs.o: MODULE_FLAGS = -fexceptions

$(COLLECTOR): $(call objects,$(wildcard tools/collector/*.c) $(ARCH)/stores.c) $(LIBHLS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' $^ -lelf -lhwloc -lnuma -lxxhash

PROCESS_COLLECTOR := $(BUILD)/lib/hls/libhls-process-collector.so
TOOL_PRODUCTS += $(PROCESS_COLLECTOR)
PROCESS_COLLECTOR_MAPS := $(ARCH)/share/versions.map tools/collector/process/private.map
PROCESS_COLLECTOR_OBJECTS := $(call objects,$(wildcard tools/collector/process/*.c) \
    $(addprefix tools/collector/,blocks digest growth inventory ledger log modules pages shadow \
                                 share stacks watch))

# Without -Bsymbolic, so that it frees what the C library allocates with the same allocator.
$(PROCESS_COLLECTOR): $(PROCESS_COLLECTOR_OBJECTS) $(CORE) $(PROCESS_COLLECTOR_MAPS)
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-z,defs,-z,now $(PROCESS_COLLECTOR_MAPS:%=-Wl,--version-script=%) \
	    $(PROCESS_COLLECTOR_OBJECTS) $(CORE) -lelf -lxxhash
