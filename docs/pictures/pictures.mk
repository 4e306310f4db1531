# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: pictures
pictures: ## draw docs/pictures/*.svg again, in a virtual machine
	@tools/packages graphviz
	@tools/vm/run -- docs/pictures/draw </dev/null | tar -xm --no-same-owner -C docs/pictures
