# SPDX-License-Identifier: GPL-2.0 OR MIT

.PHONY: install uninstall deb test-install test-fresh

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

install_settings = $(foreach setting,DESTDIR PREFIX LIBDIR KDIR DKMS \
	VERSION SONAME LIBKSHAPE_LIBS,$(setting)='$($(setting))')

install: tools shared man $(if $(DKMS),,module) ## everything: [PREFIX=] [LIBDIR=] [DESTDIR=] [DKMS=1]
	@$(install_settings) packaging/install

uninstall: ## remove what that installed: [PREFIX=] [DESTDIR=]
	@$(install_settings) packaging/uninstall

deb: ## Debian packages, in build/deb/
	@packaging/deb $(VERSION)

test-install: ## install, use and remove in each way, on a new Debian, as root
	@tests/run install-deb install-make install-dkms

test-fresh: ## demo and test on a new Debian, as root: RELEASE=bookworm|trixie [GOALS=] [ROOT=]
	@tests/install/fresh $(or $(RELEASE),$(error name a RELEASE)) $(or $(GOALS),demo test)
