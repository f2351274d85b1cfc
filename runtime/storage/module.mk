# SPDX-License-Identifier: GPL-3.0-or-later
# libhls takes five functions from jemalloc. The rest is made local, or its malloc would replace the
# C library's, and its constructor is dropped, so that only a job that uses a heap pays for it.
# The result is an archive because libhls exports nothing that it takes from one.

JEMALLOC := $(BUILD)/obj/jemalloc.a
JEMALLOC_CALLS := mallctl mallocx rallocx sallocx dallocx
LIBHLS_LIBRARIES += $(JEMALLOC) -lm

$(BUILD)/obj/runtime/storage/heap.o: | $(JEMALLOC)
$(JEMALLOC): runtime/storage/module.mk
	$(call say,AR)
	$(Q)$(CC) -r -nostdlib $(JEMALLOC_CALLS:%=-u %) -l:libjemalloc_pic.a -o $(@:.a=.o)
	$(Q)objcopy $(JEMALLOC_CALLS:%=--keep-global-symbol=%) --keep-global-symbol=malloc_conf \
	    --redefine-sym secure_getenv=hls_jemalloc_setting \
	    --remove-section=.init_array --strip-debug $(@:.a=.o)
	$(Q)$(AR) rcs $@ $(@:.a=.o)
