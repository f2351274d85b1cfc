# SPDX-License-Identifier: GPL-3.0-or-later
# At -O2 alone, GCC vectorises no loop whose length it does not know.

$(BUILD)/obj/mpi-shim/op/kernels.o: MODULE_FLAGS += -ftree-vectorize -fvect-cost-model=dynamic
