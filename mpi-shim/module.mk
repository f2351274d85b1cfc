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
$(BUILD)/obj/mpi-shim/%.o: MODULE_FLAGS += $(OPENMPI_INCLUDES) -I$(BUILD)/obj/mpi-shim -fexceptions
$(foreach folder,p2p request collective,$(BUILD)/obj/mpi-shim/$(folder)/%.o): \
    MODULE_FLAGS += $(LATENCY_FLAGS)

ENTRY_POINTS := $(BUILD)/obj/mpi-shim/entry-points.h
$(LIBMPI_OBJECTS): | $(ENTRY_POINTS)
$(addprefix tidy/,$(wildcard mpi-shim/*/*.c)): $(ENTRY_POINTS)
$(addprefix tidy/,$(wildcard mpi-shim/*/*.c)): TIDY_FLAGS = -I$(dir $(ENTRY_POINTS))

AWK_ON_TABLE = awk $(addprefix -f ,$(filter %.awk,$^)) $(filter %.txt,$^)
$(ENTRY_POINTS): $(addprefix mpi-shim/bindings/,table.awk entry_points.awk functions.txt)
$(BUILD)/obj/mpi-shim/aliases.ld: $(addprefix mpi-shim/bindings/,aliases.awk functions.txt)
$(ENTRY_POINTS) $(BUILD)/obj/mpi-shim/aliases.ld:
	$(call say,GEN)
	$(Q)$(AWK_ON_TABLE) >$@

# Calls within the shim bind directly. Its data may not: programs move it by copy relocation.
$(LIBMPI): $(LIBMPI_OBJECTS) $(BUILD)/obj/mpi-shim/aliases.ld $(BUILD)/lib/libhls.so
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN/..',-Bsymbolic-functions $^
