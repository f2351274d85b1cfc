# SPDX-License-Identifier: GPL-3.0-or-later
# Each folder describes itself in a module.mk. $(BUILD) is laid out like an installed prefix and
# everything in it finds its neighbours by relative path, so tests run what users install.

VERSION := 0.1.0
PREFIX  ?= /usr/local
BUILD   ?= build
CC      := gcc
CXX     := g++
FC      := gfortran
GCC     :=
CFLAGS   ?= -O2 -g
CXXFLAGS ?= -O2 -g
-include local.mk

# The GCC that loads the plugin and that the wrappers run. Its g++ and gfortran are named alike.
sibling = $(if $(findstring /,$(GCC)),$(abspath $(dir $(GCC)))/)$(subst gcc,$(1),$(notdir $(GCC)))
PLUGIN_CC  := $(if $(GCC),$(call sibling,gcc),$(CC))
PLUGIN_CXX := $(if $(GCC),$(call sibling,g++),$(CXX))
PLUGIN_FC  := $(if $(GCC),$(call sibling,gfortran),$(FC))

SHELL := bash
.SHELLFLAGS := -o pipefail -ec
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all
JOBS := $(shell nproc)

# All that knows the processor is in one folder. There is no compiler yet for `make deps`.
PROCESSOR := $(shell $(CC) -dumpmachine 2>/dev/null | sed 's/-.*//; s/_/-/' || true)
ARCH := runtime/arch/$(PROCESSOR)
ifeq ($(wildcard $(ARCH)),)
$(error $(CC) compiles for $(PROCESSOR), but HLS runs only on $(notdir $(wildcard runtime/arch/*)))
endif

WARNINGS  := -Wall -Wextra $(if $(WERROR),-Werror)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -Wno-tsan)
DEFINES   := -I. -I$(ARCH) -D_GNU_SOURCE -DHLS_VERSION='"$(VERSION)"'
C_STANDARD := -std=gnu11

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
say = @mkdir -p $(@D) && printf '  %-5s %s\n' $(1) $@
Q := $(if $(V),,@)
# Before 2.34, glibc keeps these apart. They come first, so a linker must not drop them unseen.
GLIBC_PARTS := -Wl,--push-state,--no-as-needed -pthread -ldl -lrt -Wl,--pop-state
LINK = $(CC) $(SANITIZER) $(CFLAGS) $(LDFLAGS) $(GLIBC_PARTS) -o $@
COMPILE_C = $(CC) $(C_STANDARD) $(DEFINES) $(WARNINGS) $(SANITIZER) -fPIC -fvisibility=hidden \
            $(MODULE_FLAGS) $(CPPFLAGS) $(CFLAGS)
COMPILE_CXX = $(CXX) $(DEFINES) $(WARNINGS) -fPIC $(MODULE_FLAGS) $(CPPFLAGS) $(CXXFLAGS)
ASSEMBLE = $(CC) $(DEFINES) $(CPPFLAGS)
include build-aux/flags.mk

# A module adds its installed files to PRODUCTS, and sets MODULE_FLAGS on its own objects.
PRODUCTS :=
include build-aux/open-mpi.mk
include $(wildcard */module.mk)

$(BUILD)/obj/%.o: %.c $$(call flags_of,$$(COMPILE_C)) | $(BUILD)/obj/glibc-is-recent
	$(call say,CC)
	$(call compile,$(COMPILE_C),-c)

$(BUILD)/obj/%.o: %.cc $$(call flags_of,$$(COMPILE_CXX))
	$(call say,CXX)
	$(call compile,$(COMPILE_CXX),-c)

$(BUILD)/obj/%.o: %.S $$(call flags_of,$$(ASSEMBLE))
	$(call say,AS)
	$(call compile,$(ASSEMBLE),-c)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
include build-aux/install.mk build-aux/lint.mk

.PHONY: all deps clean
all: $(PRODUCTS)

deps:
	@build-aux/install-packages build-aux/packages/build.txt

clean:
	rm -rf $(BUILD)
