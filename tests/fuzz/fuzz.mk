# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: fuzz fuzz-replay

MINUTES ?= 1

fuzz: ## fuzz the module and the parsers: [MINUTES=1] [ONLY=module|path|json|...]
	@tests/fuzz/run $$((60 * $(MINUTES))) $(ONLY)

fuzz-replay: ## run one input of the module's fuzzer, and show its calls: INPUT=file
	@tools/vm/run --kernel debug --no-tools --with fuzz -- \
		env INPUT='$(INPUT)' build/tests/fuzz session.replay </dev/null

build/tests/fuzz: $(call objects,tests/fuzz/session.c) $(fuzzer) $(LIBKSHAPE)
	$(call link,-lm)

SANITIZE := clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

build/obj/sanitized/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(SANITIZE) $(USER_CFLAGS) -Wno-missing-field-initializers -DJSON_SLICE_SIZE=256L \
		-MMD -MP -c -o $@ $<

build/fuzz/bin/%: $(addprefix build/obj/sanitized/,tests/fuzz/parsers/%.o \
		tests/fuzz/parsers/target.o $(patsubst %.c,%.o,$(wildcard tools/libkshape/*.c)))
	@mkdir -p $(@D)
	$(SANITIZE) -o $@ $^ $(LIBKSHAPE_LIBS)
