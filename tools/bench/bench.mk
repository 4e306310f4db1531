# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: bench

bench: ## kshape beside its peers: [BENCH=group] [ONLY=row] [RIG=] [SIZE=] [KEYS=] [ROUNDS=]
	@tools/bench/run $(foreach setting,BENCH ONLY RIG SIZE KEYS ROUNDS,'$(setting)=$($(setting))')

build/bench/kshape-bench: $(call objects,tools/bench/*.c) $(LIBKSHAPE)
	$(call link,-lbpf -lhiredis -lsqlite3 -llmdb -lyajl -lz -lm)
