# SPDX-License-Identifier: GPL-3.0-or-later
# The shim lives in lib/hls/, where it cannot shadow Open MPI's library of the same name.

LIBMPI := $(BUILD)/lib/hls/libmpi.so.40
LIBMPI_OBJECTS := $(call objects,$(filter-out mpi-shim/bindings/%,$(wildcard mpi-shim/*/*.c)) \
                                $(wildcard $(ARCH)/libmpi/*.c))
PRODUCTS += $(LIBMPI) $(BUILD)/lib/hls/libmpi.so
include $(wildcard mpi-shim/*/module.mk)

.PHONY: libmpi
libmpi: $(LIBMPI) $(BUILD)/lib/hls/libmpi.so

# With -fexceptions, a C++ callback that throws through a call still releases the rank's lock.
$(BUILD)/obj/mpi-shim/%.o: MODULE_FLAGS += $(OPENMPI_INCLUDES) -fexceptions
$(foreach folder,p2p request collective,$(BUILD)/obj/mpi-shim/$(folder)/%.o): \
    MODULE_FLAGS += $(LATENCY_FLAGS)

$(BUILD)/obj/mpi-shim/aliases.ld: mpi-shim/bindings/aliases.awk mpi-shim/bindings/functions.txt
	$(call say,GEN)
	$(Q)awk -f $^ >$@

# Calls within the shim bind directly. Its data may not: programs move it by copy relocation.
$(LIBMPI): $(LIBMPI_OBJECTS) $(BUILD)/obj/mpi-shim/aliases.ld $(BUILD)/lib/libhls.so
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN/..',-Bsymbolic-functions $^
