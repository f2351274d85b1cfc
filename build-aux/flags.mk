# SPDX-License-Identifier: GPL-3.0-or-later
# An object depends on the command that compiled it, which is kept beside it in OBJECT.flags. Its
# rule has the prerequisite $$(call flags_of,COMMAND), and runs $(call compile,COMMAND,STAGE).
.SECONDEXPANSION:
.PHONY: always

# LDFLAGS count too, so that what is linked from the object follows them.
define compile
$(Q)rm -f $@.flags && $(COMPILER_LAUNCHER) $(1) -MMD -MP $(2) $< -o $@
@printf %s '$(subst ','\'',$(1) $(LDFLAGS))' >$@.flags
endef

# What has passed with -Werror serves without it.
compared = $(filter-out $(if $(WERROR),,-Werror),$(1))
differ = $(subst $(1),,$(2))$(subst $(2),,$(1))
flags_of = $(if $(call differ,$(call compared,$(1) $(LDFLAGS)),$(kept_flags)),always)
kept_flags = $(call compared,$(file <$@.flags))

# Given no flags, `make install` installs what was built, since sudo drops those of the environment.
FLAG_ORIGINS := $(foreach name,CC CXX CPPFLAGS CFLAGS CXXFLAGS LDFLAGS,$(origin $(name)))
ifeq ($(MAKECMDGOALS)$(filter command environment,$(FLAG_ORIGINS)),install)
flags_of =
endif
