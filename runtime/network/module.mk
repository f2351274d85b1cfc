# SPDX-License-Identifier: GPL-3.0-or-later
# The carrier is the only part that is linked with the system's Open MPI.

CARRIER := $(BUILD)/lib/hls/libhls-carrier.so
RUNTIME_PRODUCTS += $(CARRIER)

# A sanitizer's library cannot be loaded into a second namespace.
$(CARRIER) $(BUILD)/obj/runtime/network/open-mpi/%.o: SANITIZER :=
# This runs inside the C library, even as a thread ends.
$(BUILD)/obj/runtime/network/unmapping.o: SANITIZER :=
$(BUILD)/obj/runtime/network/open-mpi/%.o: MODULE_FLAGS = $(OPENMPI_INCLUDES)
# Open MPI 4 keeps PMIx in a plugin, whose own plugins find it only among the global symbols. In a
# namespace, those are the ones of the carrier's libraries.
PMIX_PLUGINS = $(wildcard $(OPENMPI_LIBRARY_FOLDERS:=/openmpi/mca_pmix_pmix*.so) \
                          $(OPENMPI_LIBRARY_FOLDERS:=/openmpi/mca_pmix_ext*.so))
# With a run path of its own it ignores the program's DT_RPATH, where it would find our libmpi.
$(CARRIER): $(call objects,$(wildcard runtime/network/open-mpi/*.c))
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-z,defs $^ -Wl,--no-as-needed $(OPENMPI_LIBRARIES) $(PMIX_PLUGINS) \
	    -Wl,--enable-new-dtags \
	    $(addprefix -Xlinker -rpath=,$(OPENMPI_LIBRARY_FOLDERS) $(dir $(PMIX_PLUGINS)))

$(BUILD)/obj/runtime/launcher/mpirun.o: MODULE_FLAGS = -DHLS_MPIRUN='"$(OPEN_MPI_RUN)"'
tidy/runtime/launcher/mpirun.c: TIDY_FLAGS = -DHLS_MPIRUN='"$(OPEN_MPI_RUN)"'
