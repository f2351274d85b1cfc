# SPDX-License-Identifier: GPL-3.0-or-later
# `make test` needs three trees: the product, the unit tests under ASan and UBSan, and the
# runtime and shim under ThreadSanitizer.

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

$(BUILD)/obj/tests/%.o: MODULE_FLAGS = $(OPENMPI_INCLUDES)

# From an archive, a unit test takes only the objects it needs and can replace the others.
$(BUILD)/obj/units.a: $(LIBHLS_OBJECTS) $(LIBMPI_OBJECTS)
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcsT $@ $^

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/units.a
	$(call say,LINK)
	$(Q)$(LINK) $^ $(LIBHLS_LIBRARIES) -lcmocka -lm

$(BUILD)/unit/progress: private LIBHLS_LIBRARIES += -Wl,--wrap=hls_pause

$(BUILD)/unit/core: $(BUILD)/obj/tests/unit/core.o $(CORE_OBJECTS)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(LIBHLS_LIBRARIES) -lcmocka

.PHONY: test test-platforms unit-tests asan-tree tsan-tree
unit-tests: $(UNIT_TESTS)

asan-tree:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g' unit-tests fuzzers

tsan-tree:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g' runtime libmpi

test: deps
	@build-aux/install-packages build-aux/packages/test.txt
	@$(MAKE) -j$(JOBS) all asan-tree tsan-tree
	@BUILD=$(BUILD) tests/run $(TESTS)

test-platforms:
	@tests/platforms/run $(PLATFORMS)

include tests/debian-apps/apps.mk
include tests/fuzz/fuzz.mk

tidy/tests/private/programs/mistakes.cc: TIDY_FLAGS = -std=gnu++17
