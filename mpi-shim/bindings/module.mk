# SPDX-License-Identifier: GPL-3.0-or-later
# Stand-ins for Open MPI's Fortran and C++ libraries, which call the C interface of the shim.

BINDINGS := mpi-shim/bindings
LIBMPI_MPIFH := $(BUILD)/lib/hls/libmpi_mpifh.so.40
LIBMPI_USEMPI := $(BUILD)/lib/hls/libmpi_usempi_ignore_tkr.so.40
LIBMPI_CXX := $(BUILD)/lib/hls/libmpi_cxx.so.40
BINDING_LIBRARIES := $(LIBMPI_MPIFH) $(LIBMPI_USEMPI) $(if $(MPI_CXX_LIBRARY),$(LIBMPI_CXX))
PRODUCTS += $(BINDING_LIBRARIES) $(BINDING_LIBRARIES:.40=)

FORTRAN_BUILD := $(BUILD)/obj/$(BINDINGS)/fortran
GENERATED_OBJECTS := $(FORTRAN_BUILD)/regular.o $(FORTRAN_BUILD)/modules.o
MPIFH_OBJECTS := $(call objects,$(wildcard $(BINDINGS)/fortran/*.c)) $(GENERATED_OBJECTS)
BINDING_FLAGS = -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN',-Bsymbolic-functions
# Otherwise mpi.h brings in <iostream>, whose constructor every rank would run.
CXX_BINDING_FLAGS := -std=gnu++17 -DOMPI_IGNORE_CXX_SEEK

.PHONY: bindings mpi-functions
bindings: $(BINDING_LIBRARIES) $(BINDING_LIBRARIES:.40=)

mpi-functions:
	awk -f $(BINDINGS)/page.awk $(BINDINGS)/functions.txt >docs/mpi-functions.md

$(BUILD)/obj/$(BINDINGS)/cxx/%.o: MODULE_FLAGS += $(CXX_BINDING_FLAGS)
tidy/$(BINDINGS)/cxx/%: TIDY_FLAGS = $(CXX_BINDING_FLAGS)

$(FORTRAN_BUILD)/regular.c: $(BINDINGS)/table.awk $(BINDINGS)/fortran/generate.awk \
                            $(BINDINGS)/functions.txt
$(FORTRAN_BUILD)/modules.c: $(BINDINGS)/fortran/modules.awk $(BINDINGS)/fortran/handles.txt
$(GENERATED_OBJECTS:.o=.c):
	$(call say,GEN)
	$(Q)$(AWK_ON_TABLE) >$@

$(GENERATED_OBJECTS): MODULE_FLAGS += -fvisibility=default
$(GENERATED_OBJECTS): %.o: %.c $(OPEN_MPI_RELEASE) $$(call flags_of,$$(COMPILE_C))
	$(call say,CC)
	$(call compile,$(COMPILE_C),-c)

$(FORTRAN_BUILD)/mpifh.ld: $(MPIFH_OBJECTS)
$(FORTRAN_BUILD)/usempi.ld: $(FORTRAN_BUILD)/sizeof.o
$(FORTRAN_BUILD)/mpifh.ld $(FORTRAN_BUILD)/usempi.ld: $(BINDINGS)/fortran/aliases.awk \
                                                      $(BINDINGS)/functions.txt
	$(call say,GEN)
	$(Q)nm --defined-only $(filter %.o,$^) | awk -f $(filter %.awk,$^) $(filter %.txt,$^) - >$@

$(LIBMPI_MPIFH): $(MPIFH_OBJECTS) $(FORTRAN_BUILD)/mpifh.ld $(LIBMPI)
$(LIBMPI_USEMPI): $(FORTRAN_BUILD)/sizeof.o $(FORTRAN_BUILD)/usempi.ld
$(LIBMPI_MPIFH) $(LIBMPI_USEMPI):
	$(call say,LINK)
	$(Q)$(LINK) $(BINDING_FLAGS) $^

$(LIBMPI_CXX): $(call objects,$(wildcard $(BINDINGS)/cxx/*.cc)) $(LIBMPI)
	$(call say,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $(BINDING_FLAGS) -o $@ $^

$(BINDING_LIBRARIES:.40=): %: %.40
	$(Q)ln -sf $(<F) $@
