# SPDX-License-Identifier: GPL-3.0-or-later
# libhls holds what the ranks of a node share. launcher/ and libc/ are separate binaries.

LIBHLS := $(BUILD)/lib/libhls.so.0
LIBHLS_OBJECTS := $(call objects,$(filter-out runtime/launcher/% runtime/libc/%, \
                                              $(wildcard runtime/*/*.c runtime/*/*.S)))
LIBHLS_LIBRARIES := -lhwloc
RUNTIME_PRODUCTS := $(LIBHLS) $(BUILD)/lib/libhls.so
include $(wildcard runtime/*/module.mk)
PRODUCTS += $(RUNTIME_PRODUCTS)

.PHONY: runtime
runtime: $(RUNTIME_PRODUCTS)

$(LIBHLS): $(LIBHLS_OBJECTS)
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F),--exclude-libs,ALL,-Bsymbolic-functions $^ \
	    $(LIBHLS_LIBRARIES)

$(BUILD)/lib/libhls.so: $(LIBHLS)
	$(Q)ln -sf $(<F) $@
