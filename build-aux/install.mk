# SPDX-License-Identifier: GPL-3.0-or-later
# Copies PRODUCTS from the build tree. A pkg-config file alone has to be told its new prefix.

INSTALLED = $(PRODUCTS:$(BUILD)/%=%)
ROOT = $(DESTDIR)$(abspath $(PREFIX))

.PHONY: install uninstall dist
install: all
	mkdir -p '$(ROOT)'
	$(Q)umask 022 && for file in $(INSTALLED); do \
	    mkdir -p '$(ROOT)'/"$$(dirname "$$file")"; \
	    cp --no-dereference --remove-destination $(BUILD)/"$$file" '$(ROOT)'/"$$file"; \
	done
	$(Q)sed -i 's|^prefix=.*|prefix=$(abspath $(PREFIX))|' '$(ROOT)'/lib/pkgconfig/hls.pc

uninstall:
	$(Q)for file in $(INSTALLED); do rm -f '$(ROOT)'/"$$file"; done
	$(Q)for folder in '$(ROOT)'/{bin/sbin,lib/hls,lib/cmake/HLS}; do \
	    if [ -d "$$folder" ]; then find "$$folder" -type d -empty -delete; fi; \
	done

# Of the last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=hls-$(VERSION)/ --output=$(BUILD)/hls-$(VERSION).tar.gz HEAD

include build-aux/debian/deb.mk
