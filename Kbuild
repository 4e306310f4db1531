# SPDX-License-Identifier: GPL-2.0 OR MIT

ifdef CONFIG_MODULES
ifndef CONFIG_64BIT
$(error kshape needs a 64-bit kernel: its readers load a 64-bit value in one step)
endif
endif

subdir-ccflags-y := -I$(src)/include -I$(src)/include/uapi -I$(src)/module

obj-m += kshape.o
kshape-y := module/main.o
kshape-y += $(addprefix module/core/, collect.o container.o convert.o events.o graph.o \
		 memory.o number.o reclaim.o \
		registry.o store.o word.o)
kshape-y += $(addprefix module/table/, inspect.o key.o map.o rehash.o table.o write.o)
kshape-y += $(addprefix module/array/, array.o buffer.o dense.o derive.o edit.o elements.o \
		methods.o plan.o search.o sparse.o typed.o)
kshape-y += $(addprefix module/object/, change.o descriptors.o dictionary.o object.o \
		prototype.o read.o shape.o site.o write.o)
kshape-y += $(addprefix module/api/, builder.o from.o read.o sites.o write.o)
kshape-y += $(addprefix module/dev/, array_ops.o datum.o device.o dump.o handles.o inspect.o \
		load.o many.o mapping.o object_ops.o op.o prepared.o reply.o stores.o stream.o wire.o)
kshape-y += $(addprefix module/debug/, debugfs.o describe.o listing.o text.o)

# The kernel instruments only its own tree unless asked.
KCOV_INSTRUMENT := y
GCOV_PROFILE := y

obj-$(if $(KSHAPE_KUNIT),m) += tests/kunit/
obj-$(if $(KSHAPE_BENCH),m) += tools/bench/module/
