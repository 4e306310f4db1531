# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: scale

scale: ## time and memory for each element, and colliding keys: [SIZES='1000000 10000000'] [WORK=]
	@SIZES='$(SIZES)' tools/scale/run $(WORK)

build/bench/kshape-scale: $(call objects,tools/scale/*.c tools/bench/jobs.c tools/bench/system.c) \
		$(LIBKSHAPE)
	$(call link,-lz -lm)
