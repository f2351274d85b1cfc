# SPDX-License-Identifier: GPL-3.0-or-later
# GCC refuses a plugin that needs a symbol it lacks, so all references are made weak. Then one
# hls.so loads in every compiler, though each subfolder calls one front end, and it loads far enough
# in another release to say that it was not built for that.

PLUGIN := $(BUILD)/lib/hls.so
# There is no compiler yet for `make deps`.
PLUGIN_HEADERS := $(shell $(PLUGIN_CC) -print-file-name=plugin 2>/dev/null || true)/include
PLUGIN_FLAGS = -std=gnu++17 -fno-rtti -fno-exceptions -isystem $(PLUGIN_HEADERS) \
               -idirafter gcc-plugin/missing-headers
PLUGIN_OBJECTS := $(call objects,$(wildcard gcc-plugin/*.cc gcc-plugin/*/*.cc))
PRODUCTS += $(PLUGIN)

# Programs link to libhls, and so to this system's libraries, not to those that conda's GCC brings.
# Before 14 that does not know the folders in which Debian keeps part of the C library.
UNKNOWN_MULTIARCH = $(filter-out $(shell $(PLUGIN_CC) -print-multiarch), \
                                 $(shell $(CC) -print-multiarch))
MULTIARCH_FLAGS = $(foreach name,$(UNKNOWN_MULTIARCH), \
                      -idirafter /usr/include/$(name) -B/usr/lib/$(name))
SYSROOT = $(if $(shell $(PLUGIN_CC) -print-sysroot), $(strip --sysroot=/ $(MULTIARCH_FLAGS)))

.PHONY: plugin
plugin: $(PLUGIN)

tidy/gcc-plugin/%: TIDY_FLAGS = $(PLUGIN_FLAGS)

# Rewritten when the compiler is changed or upgraded, which dependency files do not show.
$(BUILD)/obj/gcc-release: always
	@UNTESTED_GCC='$(UNTESTED_GCC)' gcc-plugin/check-compiler $(PLUGIN_CC)
	@mkdir -p $(@D); release=$$(echo $(PLUGIN_CC); cat $(PLUGIN_HEADERS)/plugin-version.h); \
	    cmp -s $@ <<<"$$release" || echo "$$release" >$@

$(PLUGIN_OBJECTS:.o=.s): $(BUILD)/obj/%.s: %.cc $(BUILD)/obj/gcc-release \
                          $$(call flags_of,$$(COMPILE_CXX) $$(PLUGIN_FLAGS))
	$(call say,CXX)
	$(call compile,$(COMPILE_CXX) $(PLUGIN_FLAGS),-S)

# By way of the assembler, since the objcopy of RHEL 9 and Debian 11 weakens only definitions.
$(PLUGIN_OBJECTS): %.o: %.s
	$(Q)$(CXX) -c $< -o $@ && weak=$$(nm --undefined-only $@ | sed 's/.* /.weak /') && \
	    cat $< - <<<"$$weak" | $(CXX) -x assembler -c - -o $@

$(PLUGIN): $(PLUGIN_OBJECTS) $(call objects,$(wildcard runtime/flow/*.c))
	$(call say,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) -shared -o $@ $^ -Wl,--no-as-needed
