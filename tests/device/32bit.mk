# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The device tests as 32-bit programs.

# Debian's own compiler, since the 32-bit runtime that tests/run installs is for that one.
CC32 ?= /usr/bin/gcc

# The x87 would round twice, and change the bits of a NaN that it only copies. Debian's link
# to asm/ is in gcc-multilib, which no cross-compiler can be installed beside.
flags32 = -m32 -msse2 -mfpmath=sse -D_FILE_OFFSET_BITS=64 \
	  -idirafter /usr/include/$(shell $(CC32) -print-multiarch)

objects32 = $(patsubst build/obj/%,build/obj/32/%,$(call objects,$(1)))

build/obj/32/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC32) $(flags32) $(USER_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

build/tests/device-tests32: $(call objects32,tests/device/*.c)
build/tests/abi-tests32: $(call objects32,$(patsubst %,tests/device/%.c,runner fixtures notation \
	listing abi operations bulk mappings queries))

build/tests/device-tests32 build/tests/abi-tests32: CC = $(CC32)
# The JSON parser would need a 32-bit yajl.
build/tests/device-tests32 build/tests/abi-tests32: \
		$(filter-out build/obj/32/tools/libkshape/json-parse%, \
			$(call objects32,tools/libkshape/*.c))
	$(call link,-m32 -pthread -lz -lm)
