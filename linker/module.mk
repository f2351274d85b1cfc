# SPDX-License-Identifier: GPL-3.0-or-later
# The access stub, hls-relax, and the ways to build a program: wrappers, pkg-config and CMake.

WRAPPERS := $(addprefix $(BUILD)/bin/,hlscc hlscxx hlsfort)
CMAKE_PACKAGE := $(BUILD)/lib/cmake/HLS
PLUGIN_CHECK := $(BUILD)/lib/hls/plugin-check/stdc-predef.h
LINK_MARK := $(BUILD)/lib/hls/hls-link-mark.o
FINDMPI_LAUNCHER := $(BUILD)/bin/sbin/mpiexec
LINKER_PRODUCTS := $(WRAPPERS) $(BUILD)/bin/hls-relax $(BUILD)/lib/hls/libhls_stub.a \
                   $(BUILD)/lib/pkgconfig/hls.pc $(PLUGIN_CHECK) $(LINK_MARK) $(FINDMPI_LAUNCHER) \
                   $(patsubst linker/cmake/%,$(CMAKE_PACKAGE)/%,$(wildcard linker/cmake/*))
PRODUCTS += $(LINKER_PRODUCTS)

.PHONY: linker
linker: $(LINKER_PRODUCTS)

# Where a GCC of its own prefix keeps libstdc++ and libgfortran. conda's adds that by itself.
COMPILER_LIBRARIES = $(if $(SYSROOT),,$(filter-out /usr/lib% /lib%, \
    $(dir $(realpath $(shell $(PLUGIN_CC) -print-file-name=libstdc++.so.6)))))

# wrapper(environment variable, compiler, include flags, libraries before libmpi, variable of --mpi)
wrapper = s|@VARIABLE@|$(1)|; s|@COMPILER@|$(2)$(SYSROOT)|; s|@INCLUDES@|$(3)|; \
          s|@LIBRARIES@|$(4)|; s|@MPI_VARIABLE@|$(5)|; s|@RUNPATH@|$(COMPILER_LIBRARIES:%/=%)|
$(BUILD)/bin/hlscc:   SETTINGS = $(call wrapper,HLS_CC,$(PLUGIN_CC),$(MPI_C_INCLUDES),,HLS_MPICC)
$(BUILD)/bin/hlscxx:  SETTINGS = $(call wrapper,HLS_CXX,$(PLUGIN_CXX),$(MPI_C_INCLUDES), \
                                        $(MPI_CXX_LIBRARY),HLS_MPICXX)
$(BUILD)/bin/hlsfort: SETTINGS = $(call wrapper,HLS_FC,$(PLUGIN_FC),$(MPI_FORTRAN_INCLUDES), \
                                        -lmpi_usempi_ignore_tkr -lmpi_mpifh,HLS_MPIFORT)

$(WRAPPERS): linker/wrapper.in linker/module.mk Makefile $(BUILD)/obj/gcc-release
	$(call say,GEN)
	$(Q)sed 's|@NAME@|$(@F)|; s|@VERSION@|$(VERSION)|; $(SETTINGS)' $< >$@ && chmod +x $@

$(BUILD)/lib/pkgconfig/hls.pc: linker/hls.pc.in linker/module.mk Makefile
	$(call say,GEN)
	$(Q)sed -e 's|@PREFIX@|$(abspath $(BUILD))|; s|@VERSION@|$(VERSION)|' \
	    -e 's|@MPI_INCLUDES@|$(MPI_C_INCLUDES)|' $< >$@

$(CMAKE_PACKAGE)/%: linker/cmake/% Makefile
	$(call say,GEN)
	$(Q)sed 's|@VERSION@|$(VERSION)|' $< >$@

$(PLUGIN_CHECK): linker/stdc-predef.h
	$(call say,GEN)
	$(Q)cp $< $@

$(LINK_MARK): $(call objects,linker/link-mark.S)
	$(call say,GEN)
	$(Q)cp $< $@

# A linker script, so that even a build which takes nothing but -lmpi gets the mark.
$(BUILD)/lib/hls/libmpi.so: $(LINK_MARK)
	$(call say,GEN)
	$(Q)rm -f $@ && echo 'INPUT(libmpi.so.40 $(<F))' >$@

$(FINDMPI_LAUNCHER): linker/mpiexec.in runtime/marks.h
	$(call say,GEN)
	$(Q)sed "s|@LINK_MARK@|$$(sed -n 's/.* HLS_LINK_MARK "\(.*\)"/\1/p' runtime/marks.h)|" $< >$@
	$(Q)chmod +x $@

$(BUILD)/lib/hls/libhls_stub.a: $(call objects,linker/stub.S)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/bin/hls-relax: $(call objects,$(wildcard linker/*.c))
	$(call say,LINK)
	$(Q)$(LINK) $^ -lelf
