# SPDX-License-Identifier: GPL-3.0-or-later

RUNTIME_PRODUCTS += $(BUILD)/include/hls.h

$(BUILD)/include/hls.h: include/hls.h
	$(call say,GEN)
	$(Q)cp $< $@
