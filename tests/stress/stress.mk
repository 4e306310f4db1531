# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: torture torture-mutants reload

MINUTES ?= 1
CYCLES ?= 200
torture_kernels = $(if $(filter file,$(origin KERNEL)),debug kcsan,$(KERNEL))

torture: ## every kind of use at once: [MINUTES=1] [KERNEL=debug|kcsan] [SEED=]
	@DURATION=$$((60 * $(MINUTES))) SEED=$(or $(SEED),$$$$) tests/run $(torture_kernels:%=torture-%)

torture-mutants: ## break a copy of the module, and see the torture test fail
	@tests/run tests/stress/mutants.sh

reload: ## load, use and unload the module on the debug kernel: [CYCLES=200]
	@CYCLES=$(CYCLES) tests/run reload-debug

build/tests/torture: $(call objects,tests/stress/*.c $(addprefix tests/device/,runner.c fixtures.c notation.c)) $(LIBKSHAPE)
	$(call link,-pthread -lz -lm)
