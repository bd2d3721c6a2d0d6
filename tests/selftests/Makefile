# SPDX-License-Identifier: GPL-2.0
# For tools/testing/selftests/rdmalife in a kernel tree.
TEST_FILES := ktap.sh lib.sh memory.sh workloads.sh scsi_targets.sh kinds module
TEST_PROGS := $(filter-out $(TEST_FILES),$(sort $(wildcard *.sh)))
TEST_GEN_FILES := $(basename $(wildcard *.c))

CFLAGS += -O2 -Wall
LDLIBS += -lrdmacm -libverbs -lmnl -lpthread

include ../lib.mk

$(OUTPUT)/before_connect: LDLIBS += -shared -fPIC
