# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Userspace and the entry points. The module's own rules are in Kbuild.

KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= debug
VERSION := $(shell sed -n 's/^kshape-version := //p' Kbuild)

CFLAGS ?= -O2 -g
# C23, by the name that Debian 12's compiler knows too.
USER_CFLAGS := -std=gnu2x -Wall -Wextra -D_GNU_SOURCE -DKSHAPE_VERSION=$(VERSION) \
	       -Iinclude/uapi -Itools/libkshape

objects = $(patsubst %.c,build/obj/%.o,$(wildcard $(1)))

LIBKSHAPE := build/lib/libkshape.a
EXAMPLES := $(patsubst tools/%.c,build/%,$(wildcard tools/examples/*.c))

.PHONY: all tools examples module demo test test-completion coverage kunit lint
.PHONY: user-cflags clean help compile_commands.json
.DELETE_ON_ERROR:
.SECONDARY:

all: tools examples module ## the tools, and the module for this kernel or KDIR=

tools: $(LIBKSHAPE) build/bin/kshapectl ## libkshape and kshapectl alone

examples: $(EXAMPLES)

module: ## the module alone, as build/native/kshape.ko
	@tools/build-module '$(KDIR)' build/native

demo: ## a tour, in a virtual machine
	@tools/packages @demo
	@tools/vm/run -- tools/examples/demo

test: ## the main tests, in virtual machines; .ci/run adds the rest
	@tests/run

test-completion: ## type Tab into bash, in a virtual machine
	@tools/vm/run --kernel uml -- tests/cli/completion

coverage: ## the lines of module/ that the tests run
	@tools/coverage

kunit: ## the KUnit suites: [SUITE=name[.case]] [KERNEL=debug|uml]
	@SUITE='$(SUITE)' tests/run kunit-$(KERNEL)

lint: ## checkpatch, sparse, W=1, clang-tidy and shellcheck
	@tools/lint

compile_commands.json: ## a compile database, for clangd
	@tools/compile-commands >$@

clean: ## remove build/; kernels stay in the cache
	rm -rf build

help: ## this list
	@sed -n 's/^\([a-z_.-]*\):.* ## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ name = $$1; sub(/^[^|]*./, ""); printf "make %-23s%s\n", name, $$0 }'

user-cflags:
	@echo $(USER_CFLAGS)

build/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(USER_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIBKSHAPE): $(call objects,tools/libkshape/*.c)
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) rcs $@ $^

define link
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(1) $(LDLIBS)
endef

build/bin/kshapectl: $(call objects,tools/kshapectl/*.c tools/kshapectl/*/*.c) $(LIBKSHAPE)
	$(call link,-ledit $(LIBKSHAPE_LIBS))

build/obj/tools/kshapectl/main.o: Kbuild

build/tests/device-tests: $(call objects,tests/device/*.c) $(LIBKSHAPE)
	$(call link,-pthread -lz -lm)

build/examples/%: build/obj/tools/examples/%.o $(LIBKSHAPE)
	$(call link)

build/vm/relay: $(call objects,tools/vm/relay/*.c)
	$(call link,-lutil)

-include tools/libkshape/shared.mk
-include docs/man/man.mk
-include docs/pictures/pictures.mk
-include packaging/install.mk
-include tools/bench/bench.mk
-include tools/scale/scale.mk
-include tests/device/32bit.mk
-include tests/stress/stress.mk
-include tests/faults/faults.mk
-include tests/fuzz/fuzz.mk
-include $(shell find build/obj -name '*.d' 2>/dev/null)
