# SPDX-License-Identifier: GPL-3.0-or-later
# An older glibc is named before anything else fails to compile. With an auditor, the libraries'
# thread-local storage needs a tunable of 2.32, which RHEL 8 and Debian 11 have in older releases.

$(BUILD)/obj/glibc-is-recent:
	@$(CC) $(DEFINES) $(CPPFLAGS) -fsyntax-only -Wfatal-errors \
	    -include runtime/glibc/glibc.h -x c /dev/null
	@grep -qa optional_static_tls $(DYNAMIC_LINKER) || { echo "HLS needs glibc 2.32 or later," \
	    "or one from 2.28 on that has the tunable glibc.rtld.optional_static_tls" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@
