# SPDX-License-Identifier: GPL-3.0-or-later
# libhls is the core and both kinds of rank. The other folders of layers.txt are separate binaries.

objects_in = $(call objects,$(wildcard $(1:%=runtime/%/*.c)))
CORE := $(BUILD)/obj/core.a
CORE_OBJECTS := $(call objects_in,glibc job stacks topology kinds pages registry storage sync \
                                  report flow check placement record) \
                $(call objects,$(wildcard $(ARCH)/*.c))
LIBHLS := $(BUILD)/lib/libhls.so.0
LIBHLS_OBJECTS := $(CORE_OBJECTS) \
                  $(call objects_in,transport descriptors network loader process threads site) \
                  $(call objects,$(wildcard $(ARCH)/*.S))
LIBHLS_OBJECTS += $(call objects,runtime/share/packet runtime/share/command/identity \
                                 runtime/site/section-end.S)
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

$(CORE): $(CORE_OBJECTS)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcsT $@ $^

$(LIBHLS): runtime/libhls.map $(LIBHLS_OBJECTS)
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,--version-script=$< $(LIBHLS_OBJECTS) $(LIBHLS_LIBRARIES)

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

# The common case of malloc and free then lies within one line of the instruction cache. They
# must jump to the next allocator at -O1 too, or LeakSanitizer reports the dynamic linker's blocks.
$(BUILD)/obj/runtime/preload/malloc.o: MODULE_FLAGS = -falign-functions=64 -foptimize-sibling-calls

# These run before a sanitizer has started, or from inside it.
$(call objects,$(addprefix runtime/preload/,audit malloc objects start) runtime/loader/location): \
    SANITIZER :=
