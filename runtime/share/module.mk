# SPDX-License-Identifier: GPL-3.0-or-later
# hlsshare and hlsrun link the same way to join a job, and preload the same library.

HLSSHARE := $(BUILD)/bin/hlsshare
SHARE_LIBRARY := $(BUILD)/lib/hls/libhls-share.so
RUNTIME_PRODUCTS += $(HLSSHARE) $(SHARE_LIBRARY)

SHARE_JOINING := $(filter-out %/hlsshare.o,$(call objects_in,share share/command share/keeper)) \
                 $(call objects,runtime/job/control-group)
SHARE_LIBRARY_OBJECTS := $(call objects_in,share share/program share/helper) \
                         $(call objects,$(ARCH)/share/diversion.S $(ARCH)/share/instructions.c)

$(HLSSHARE): $(SHARE_JOINING) \
             $(call objects,runtime/share/command/hlsshare runtime/job/memory runtime/job/stop)
	$(call say,LINK)
	$(Q)$(LINK) $^

$(HLSRUN): $(SHARE_JOINING)

# The helper has no thread-local storage, where the canary is, and cannot enter the dynamic linker.
# malloc must jump to the next allocator, and finish_call keep off the vector registers.
$(SHARE_LIBRARY_OBJECTS): SANITIZER :=
$(SHARE_LIBRARY_OBJECTS): override CFLAGS += -O2 -fno-stack-protector
$(BUILD)/obj/runtime/share/program/finish.o: override CFLAGS += -mgeneral-regs-only
SHARE_LINK_FLAGS := -Wl,-z,now,-z,defs,--version-script=$(ARCH)/share/versions.map
$(SHARE_LIBRARY): SANITIZER :=
$(SHARE_LIBRARY): $(SHARE_LIBRARY_OBJECTS) $(ARCH)/share/versions.map
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) $(SHARE_LINK_FLAGS) $(SHARE_LIBRARY_OBJECTS)
