# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: man

man: build/man/.made ## the manual pages, in build/man

build/man/.made: $(wildcard docs/man/* tools/libkshape/libkshape*.h) \
		 docs/cli.md docs/library.md docs/abi.md
	@docs/man/generate $(@D)
	@touch $@
