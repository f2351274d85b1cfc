# SPDX-License-Identifier: GPL-3.0-or-later
# The two preloads of ranks that are processes. The layer over MPI is built once for each binary
# interface, and linked with no MPI: it calls the one that the program has.

SITE_PRELOAD := $(BUILD)/lib/hls/libhls-site.so
SITE_LAYERS := $(BUILD)/lib/hls/libhls-mpi-open-mpi.so $(BUILD)/lib/hls/libhls-mpi-mpich.so
RUNTIME_PRODUCTS += $(SITE_PRELOAD) $(SITE_LAYERS)

OPEN_MPI_FOLDER = -DHLS_OPEN_MPI_FOLDER='"$(abspath $(dir $(firstword \
    $(wildcard $(OPENMPI_LIBRARY_FOLDERS:=/libmpi.so.40)) \
    $(shell $(CC) -print-file-name=libmpi.so.40))))"'
$(call objects,runtime/site/relaunch runtime/launcher/which-mpi): MODULE_FLAGS = $(OPEN_MPI_FOLDER)
tidy/runtime/site/relaunch.c tidy/runtime/launcher/which-mpi.c: TIDY_FLAGS = $(OPEN_MPI_FOLDER)

# A thread that is cancelled or exits unwinds through it.
$(BUILD)/obj/runtime/site/preload/%.o: MODULE_FLAGS = -fexceptions
$(BUILD)/obj/runtime/site/preload/%.o: SANITIZER :=
$(SITE_PRELOAD): $(call objects_in,site/preload) $(call objects,runtime/preload/malloc) $(LIBHLS)

LAYER_OBJECTS := $(call objects_in,site/mpi)
$(LAYER_OBJECTS): MODULE_FLAGS = $(OPENMPI_INCLUDES) -fno-plt
$(LAYER_OBJECTS): $(OPEN_MPI_RELEASE)
$(BUILD)/lib/hls/libhls-mpi-open-mpi.so: $(LAYER_OBJECTS) $(LIBHLS)

# MPICH has the calls with buffers a second time, with large counts.
$(BUILD)/obj/%.mpich.o: MODULE_FLAGS = -DFOR_MPICH -fno-plt
$(BUILD)/obj/%.large.o: MODULE_FLAGS = -DFOR_MPICH -DLARGE_COUNTS -fno-plt
$(BUILD)/lib/hls/libhls-mpi-mpich.so: $(LAYER_OBJECTS:.o=.mpich.o) \
    $(addprefix $(BUILD)/obj/runtime/site/mpi/,\
        messages.large.o collectives.large.o neighbours.large.o) $(LIBHLS)

$(BUILD)/obj/%.mpich.o: %.c $$(call flags_of,$$(COMPILE_C))
	$(call say,CC)
	$(call compile,$(COMPILE_C),-c)

$(BUILD)/obj/%.large.o: %.c $$(call flags_of,$$(COMPILE_C))
	$(call say,CC)
	$(call compile,$(COMPILE_C),-c)

$(SITE_PRELOAD) $(SITE_LAYERS):
	$(call say,LINK)
	$(Q)$(LINK_LIBRARY) -Wl,-rpath,'$$ORIGIN/..' $^
