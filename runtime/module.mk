# SPDX-License-Identifier: GPL-3.0-or-later
# libhls holds what the ranks of a node share. The folders left out of it are separate binaries.

LIBHLS := $(BUILD)/lib/libhls.so.0
LIBHLS_OBJECTS := $(call objects,$(filter-out runtime/launcher/% runtime/preload/% runtime/libc/% \
                                           runtime/canary/%, \
                                              $(wildcard runtime/*/*.c $(ARCH)/*.[cS])))
LIBHLS_LIBRARIES := -lhwloc
HLSRUN := $(BUILD)/bin/hlsrun
PRELOAD := $(BUILD)/lib/hls/libhls-preload.so
AUDITOR := $(BUILD)/lib/hls/libhls-audit.so
RANK_LIBC := $(BUILD)/lib/hls/libhls-rank.so
CANARY := $(BUILD)/lib/hls/libhls-canary.so
RUNTIME_PRODUCTS := $(LIBHLS) $(BUILD)/lib/libhls.so $(HLSRUN) $(PRELOAD) $(AUDITOR) $(RANK_LIBC) \
                    $(CANARY)
include $(wildcard $(ARCH)/module.mk runtime/*/module.mk)
PRODUCTS += $(RUNTIME_PRODUCTS)

.PHONY: runtime
runtime: $(RUNTIME_PRODUCTS)

LINK_LIBRARY = $(LINK) -shared -Wl,-soname,$(@F),--exclude-libs,ALL,-Bsymbolic-functions

$(LIBHLS): $(LIBHLS_OBJECTS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) $^ $(LIBHLS_LIBRARIES)

$(BUILD)/lib/libhls.so: $(LIBHLS)
	$(Q)ln -sf $(<F) $@

$(HLSRUN): $(call objects,$(wildcard runtime/launcher/*.c) runtime/job/memory runtime/job/stop)
	$(call say,LINK)
	$(Q)$(LINK) $^ -lelf

# A thread that is cancelled or exits unwinds through it.
$(BUILD)/obj/runtime/libc/%.o: MODULE_FLAGS = -fexceptions -ftls-model=initial-exec
$(RANK_LIBC): $(call objects,$(wildcard runtime/libc/*.c)) $(LIBHLS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,-rpath,'$$ORIGIN/..' $^ -lm

$(CANARY): $(call objects,runtime/canary/canary)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) $^

$(PRELOAD): $(call objects,$(filter-out %/audit.c,$(wildcard runtime/preload/*.c))) \
            $(RANK_LIBC) $(LIBHLS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,-e,preload_objects_added,-rpath,'$$ORIGIN:$$ORIGIN/..' $^

$(BUILD)/obj/runtime/preload/audit.o: MODULE_FLAGS = -ffreestanding -fno-stack-protector
$(AUDITOR): $(BUILD)/obj/runtime/preload/audit.o
	$(call say,LINK)
	$(Q)$(CC) $(LDFLAGS) -shared -nostdlib -Wl,-z,defs $< -o $@

# The common case of malloc and free then lies within one line of the instruction cache.
$(BUILD)/obj/runtime/preload/malloc.o: MODULE_FLAGS = -falign-functions=64

# These run before a sanitizer has started, or from inside it.
$(call objects,$(addprefix runtime/preload/,audit malloc objects start) runtime/loader/location): \
    SANITIZER :=
