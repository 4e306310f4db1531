# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: bench bench-docs

bench: ## kshape beside its peers: [BENCH=group] [ONLY=row] [RIG=] [SIZE=] [KEYS=] [ROUNDS=]
	@tools/bench/run $(foreach setting,BENCH ONLY RIG SIZE KEYS ROUNDS,'$(setting)=$($(setting))')

bench-docs: ## put the figures of build/bench.json into docs/performance.md and its chart
	@tools/bench/publish

build/bench/kshape-bench: $(call objects,tools/bench/*.c) $(LIBKSHAPE)
	$(call link,-lbpf -lhiredis -lsqlite3 -llmdb $(LIBKSHAPE_LIBS))
