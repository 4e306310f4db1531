# SPDX-License-Identifier: GPL-2.0 OR MIT

# The release of the module, the library and the tool. The Makefile reads it here.
kshape-version := 0.1.0

ifdef CONFIG_MODULES
ifndef CONFIG_64BIT
$(error kshape needs a 64-bit kernel: its readers load a 64-bit value in one step)
endif
endif

subdir-ccflags-y := -I$(src)/include -I$(src)/include/uapi -I$(src)/module

obj-m += kshape.o
kshape-parts := core table array object api exec dev debug
kshape-y := module/main.o
CFLAGS_module/main.o := -DKSHAPE_VERSION='"$(kshape-version)"'
kshape-y += $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(kshape-parts:%=$(src)/module/%/*.c))))

# The kernel instruments only its own tree unless asked.
KCOV_INSTRUMENT := y
GCOV_PROFILE := $(if $(KSHAPE_GCOV),y)

# DKMS has none of these, and "make clean" would enter those in a bare "obj-".
obj-$(if $(KSHAPE_KUNIT),m,n) += tests/kunit/
obj-$(if $(KSHAPE_BENCH),m,n) += tools/bench/module/
obj-$(if $(KSHAPE_TORTURE),m,n) += tests/stress/module/
obj-$(if $(KSHAPE_EXAMPLES),m,n) += tools/examples/modules/
