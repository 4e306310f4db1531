# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: faults

faults: ## fail every allocation and user copy of every operation: [STATE=part] [SCENARIO=part]
	@EVERY='$(SCENARIO)' STATE='$(or $(STATE),states.)' tests/run faults-debug

# The module's fuzzer, which also injects faults.  Its short run shares their guest.
fuzzer := $(call objects,$(filter-out %/session.c %/short-run.c,$(wildcard tests/fuzz/*.c)) \
	tests/faults/inject.c $(addprefix tests/device/,runner.c fixtures.c notation.c))

build/tests/faults: $(call objects,tests/faults/*.c tests/fuzz/short-run.c) $(fuzzer) $(LIBKSHAPE)
	$(call link,-lm)

# Most fields of a scenario are left out.
build/obj/tests/faults/%.o: USER_CFLAGS += -Wno-missing-field-initializers
