# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The shared library. It has objects of its own, so the static one and kshapectl
# pay nothing for it.

.PHONY: shared

SONAME := libkshape.so.0
LIBKSHAPE_LIBS := -lyajl -lz -lm
LIBKSHAPE_SO := build/lib/libkshape.so.$(VERSION)
symbol_map := tools/libkshape/libkshape.map

all: shared

shared: $(LIBKSHAPE_SO) ## the shared libkshape alone

# Its calls to itself are inlined and bound as they are in the static library.
build/obj/shared/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(USER_CFLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fno-semantic-interposition \
		-MMD -MP -c -o $@ $<

$(LIBKSHAPE_SO): $(patsubst %.c,build/obj/shared/%.o,$(wildcard tools/libkshape/*.c)) $(symbol_map)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script,$(symbol_map) \
		-Wl,-Bsymbolic-functions,--no-undefined,--no-undefined-version \
		-o $@ $(filter %.o,$^) $(LIBKSHAPE_LIBS) $(LDLIBS)
