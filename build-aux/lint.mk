# SPDX-License-Identifier: GPL-3.0-or-later
# `make lint ONLY='runtime/sync tests/scopes'` limits the checks to some folders or files.

ONLY ?= .
own_files = find $(ONLY) \( -path ./$(BUILD) -o -name .git \) -prune -o -type f $(1) -print
LINT_SOURCES = $(patsubst ./%,%,$(shell $(call own_files,\( -name '*.c' -o -name '*.cc' \))))
FORMATTED_ONLY = $(shell $(call own_files,\( -name '*.h' -o -name '*.js' \)))
LINT_SCRIPTS = $(shell $(call own_files,) | xargs awk '/^#!.*sh$$/ { print FILENAME } { nextfile }')

.PHONY: lint lint-format lint-scripts lint-layers format
lint:
	@build-aux/install-packages build-aux/packages/build.txt build-aux/packages/lint.txt
	@$(MAKE) -k -j$(JOBS) --output-sync lint-format lint-scripts lint-layers \
	    $(LINT_SOURCES:%=tidy/%)

lint-format:
	$(Q)clang-format --dry-run --Werror $(LINT_SOURCES) $(FORMATTED_ONLY) </dev/null

lint-scripts:
	$(Q)echo $(LINT_SCRIPTS) | xargs --no-run-if-empty shellcheck

lint-layers:
	$(Q)build-aux/check-layers $(wildcard $(addsuffix /layers.txt,runtime mpi-shim tools))

# A module whose sources need more flags sets TIDY_FLAGS on tidy/FOLDER/%.
tidy/%: %
	$(Q)clang-tidy --quiet $< -- $(if $(filter %.c,$<),$(C_STANDARD)) $(DEFINES) \
	    $(OPENMPI_INCLUDES) $(TIDY_FLAGS) 2>&1 | sed '/^[0-9]* warnings\? generated/d'

format:
	$(Q)clang-format -i $(LINT_SOURCES) $(FORMATTED_ONLY)
