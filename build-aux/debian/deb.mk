# SPDX-License-Identifier: GPL-3.0-or-later
# `make deb` installs into a folder of the build tree, and has debhelper pack that.

DEB_TREE = $(BUILD)/deb/hls
# Debian lists its commands under /usr/bin, to which /bin may be a link.
debian_command = $(patsubst /bin/%,/usr/bin/%,$(or $(shell command -v $(1)),$(1)))
DEB_COMPILERS = $(foreach name,$(PLUGIN_CC) $(PLUGIN_CXX) $(PLUGIN_FC), \
                    $(call debian_command,$(name)))

.PHONY: deb deb-package
deb: deps
	@build-aux/install-packages build-aux/packages/deb.txt
	@$(MAKE) -j$(JOBS) deb-package

deb-package:
	@dpkg-query --search $(DEB_COMPILERS) >/dev/null || { echo "A package can depend only on" \
	    "Debian's compilers; put /usr/bin first on PATH and leave GCC unset, or use" \
	    "'make install'" >&2; exit 1; }
	$(Q)rm -rf $(BUILD)/deb
	@$(MAKE) install PREFIX=/usr DESTDIR=$(DEB_TREE)
	$(Q)cp -r build-aux/debian README.md CHANGELOG.md docs $(DEB_TREE)
	$(Q)rm -r $(DEB_TREE)/docs/{man,module.mk}
	$(Q)printf 'hls (%s) unstable; urgency=medium\n\n  * Built by make deb.\n\n -- %s  %s\n' \
	    $(VERSION) "$$(sed -n 's/^Maintainer: //p' build-aux/debian/control)" \
	    "$$(date --rfc-email --date=@"$${SOURCE_DATE_EPOCH:-$$EPOCHSECONDS}")" \
	    >$(DEB_TREE)/debian/changelog
	$(Q)cd $(DEB_TREE) && env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL COMPILERS='$(DEB_COMPILERS)' \
	    dpkg-buildpackage --build=binary --no-sign --no-pre-clean --ignore-builtin-builddeps
	$(Q)mv $(BUILD)/deb/hls_$(VERSION)_amd64.deb $(BUILD)
	@echo "Install it with: apt install $(abspath $(BUILD))/hls_$(VERSION)_amd64.deb"
