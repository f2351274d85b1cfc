# SPDX-License-Identifier: GPL-3.0-or-later

PRODUCTS += $(patsubst docs/man/%,$(BUILD)/share/man/man1/%,$(wildcard docs/man/*.1))

$(BUILD)/share/man/man1/%: docs/man/% Makefile
	$(call say,GEN)
	$(Q)sed 's/@VERSION@/$(VERSION)/' $< >$@
