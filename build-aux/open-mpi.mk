# SPDX-License-Identifier: GPL-3.0-or-later
# The Open MPI whose headers HLS is built with, and which carries messages between nodes. MPICC
# names its mpicc, and all else follows from that. Nothing fails until it is needed, since
# `make deps` may yet install it.

OPEN_MPI_MAJORS := 4 5

open_mpi_version = $(shell $(1) --showme:version 2>&1 | sed -n 's/.*: Open MPI \([^ ]*\).*/\1/p')
# Debian's `mpicc` may be MPICH's, and Open MPI's then has only its longer name.
ifeq ($(MPICC),)
MPICC := $(firstword $(if $(call open_mpi_version,mpicc),,$(shell command -v mpicc.openmpi)) mpicc)
endif
OPEN_MPI_VERSION := $(call open_mpi_version,$(MPICC))

# $(call open_mpi_command,mpirun) is the one beside MPICC, whatever PATH holds later.
OPEN_MPI_BIN := $(dir $(realpath $(shell command -v $(MPICC))))
open_mpi_command = $(firstword $(wildcard $(OPEN_MPI_BIN)$(1).openmpi) $(OPEN_MPI_BIN)$(1))
OPEN_MPI_RUN := $(call open_mpi_command,mpirun)
# Its wrapper may name a compiler that is not installed, as conda's does.
OPEN_MPI_CC := OMPI_CC='$(CC)' $(call open_mpi_command,mpicc)

# $(call showme,WRAPPER,PART) is empty without that wrapper: Open MPI's Fortran is optional.
showme = $(if $(OPEN_MPI_VERSION), \
             $(shell $(call open_mpi_command,$(1)) --showme:$(2) 2>/dev/null))
MPI_C_INCLUDES := $(filter -I%,$(call showme,mpicc,compile))
# By its older name, since Debian 11's mpifort.openmpi does not find its own settings.
MPI_FORTRAN_INCLUDES := $(filter -I%,$(call showme,mpif90,compile))
OPENMPI_INCLUDES := $(patsubst -I%,-isystem %,$(MPI_C_INCLUDES))
OPENMPI_LIBRARIES := $(strip $(call showme,mpicc,link))
OPENMPI_LIBRARY_FOLDERS := $(or $(strip $(call showme,mpicc,libdirs)),$(OPEN_MPI_BIN)../lib)
# Open MPI 4 has the C++ bindings only if it was configured so, and 5 has none.
MPI_CXX_LIBRARY := $(filter -lmpi_cxx,$(call showme,mpicxx,link))

ifeq ($(OPEN_MPI_BIN),)
OPEN_MPI_FAULT := there is no '$(MPICC)'
else ifeq ($(OPEN_MPI_VERSION),)
OPEN_MPI_FAULT := '$(MPICC)' belongs to another MPI
else ifeq ($(filter $(OPEN_MPI_MAJORS:=.%),$(OPEN_MPI_VERSION)),)
OPEN_MPI_FAULT := '$(MPICC)' is that of Open MPI $(OPEN_MPI_VERSION)
endif

# Rewritten when Open MPI is changed or upgraded, which dependency files do not show.
OPEN_MPI_RELEASE := $(BUILD)/obj/open-mpi-release
$(OPEN_MPI_RELEASE): always
	@test -z "$(OPEN_MPI_FAULT)" || { echo "HLS needs Open MPI 4 or 5, but $(OPEN_MPI_FAULT);" \
	    "load its module, run 'make deps', or name its mpicc in MPICC" >&2; exit 1; }
	@mkdir -p $(@D); release='$(OPEN_MPI_VERSION) $(OPEN_MPI_RUN) $(MPI_C_INCLUDES)'; \
	    release+=' $(MPI_FORTRAN_INCLUDES) $(MPI_CXX_LIBRARY) $(OPENMPI_LIBRARIES)'; \
	    cmp -s $@ <<<"$$release" || echo "$$release" >$@

$(call objects,$(wildcard mpi-shim/*/*.c mpi-shim/*/*/*.c mpi-shim/*/*/*.cc tests/unit/*.c \
                          runtime/network/open-mpi/*.c) runtime/launcher/mpirun) \
$(addprefix $(BUILD)/,bin/hlscc bin/hlscxx bin/hlsfort lib/pkgconfig/hls.pc): $(OPEN_MPI_RELEASE)
