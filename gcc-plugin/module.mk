# SPDX-License-Identifier: GPL-3.0-or-later
# One hls.so loads in every compiler of GCC. Subfolders call a front end, whose symbols the other
# compilers lack, so their references are made weak.

PLUGIN := $(BUILD)/lib/hls.so
PLUGIN_FLAGS = -std=gnu++17 -fno-rtti -fno-exceptions \
               -isystem $(shell $(PLUGIN_CC) -print-file-name=plugin)/include
PLUGIN_FRONT_ENDS := $(call objects,$(wildcard gcc-plugin/*/*.cc))
PRODUCTS += $(PLUGIN)

.PHONY: plugin
plugin: $(PLUGIN)

$(BUILD)/obj/gcc-plugin/%.o: MODULE_FLAGS = $(PLUGIN_FLAGS)
tidy/gcc-plugin/%: TIDY_FLAGS = $(PLUGIN_FLAGS)

$(BUILD)/obj/gcc-plugin/%.weak: $(BUILD)/obj/gcc-plugin/%.o
	$(Q)objcopy --weaken $< $@

$(PLUGIN): $(call objects,$(wildcard gcc-plugin/*.cc)) $(PLUGIN_FRONT_ENDS:.o=.weak)
	$(call say,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) -shared -o $@ $^
