# SPDX-License-Identifier: GPL-3.0-or-later
# The carrier is the only part that is linked with the system's Open MPI.

CARRIER := $(BUILD)/lib/hls/libhls-carrier.so
RUNTIME_PRODUCTS += $(CARRIER)

# A sanitizer's library cannot be loaded into a second namespace.
$(CARRIER) $(BUILD)/obj/runtime/network/open-mpi/%.o: SANITIZER :=
$(BUILD)/obj/runtime/network/open-mpi/%.o: MODULE_FLAGS = $(OPENMPI_INCLUDES)
# With a run path of its own it ignores the program's DT_RPATH, where it would find our libmpi.
$(CARRIER): $(call objects,$(wildcard runtime/network/open-mpi/*.c))
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-z,defs $^ $(OPENMPI_LIBRARIES) -Wl,--enable-new-dtags \
	    $(OPENMPI_LIBRARY_FOLDERS:%=-Xlinker -rpath=%)

$(BUILD)/obj/runtime/launcher/mpirun.o: MODULE_FLAGS = -DHLS_MPIRUN='"$(OPEN_MPI_RUN)"'
tidy/runtime/launcher/mpirun.c: TIDY_FLAGS = -DHLS_MPIRUN='"$(OPEN_MPI_RUN)"'
