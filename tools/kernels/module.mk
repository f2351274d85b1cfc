# SPDX-License-Identifier: GPL-3.0-or-later
# The program that `hlsprof validate` runs, for hardware counters and for the simulator. It is built
# without hlscc, which would leave the build tree's path in it.

KERNELS := $(BUILD)/lib/hls/kernels $(BUILD)/lib/hls/kernels-profiled
TOOL_PRODUCTS += $(KERNELS)

$(BUILD)/lib/hls/kernels-profiled: $(BUILD)/lib/hls.so
$(BUILD)/lib/hls/kernels-profiled: KERNEL_FLAGS = -fplugin=$(BUILD)/lib/hls.so -fplugin-arg-hls-profile

$(KERNELS): tools/kernels/main.c tools/kernels/kernels.h $(LIBMPI) $(LIBHLS) $(BUILD)/obj/gcc-release
	$(call say,CC)
	$(Q)$(PLUGIN_CC)$(SYSROOT) $(C_STANDARD) $(DEFINES) $(WARNINGS) $(OPENMPI_INCLUDES) -O2 -fPIE -pie \
	    $(KERNEL_FLAGS) $< $(LIBMPI) $(LIBHLS) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' -o $@
