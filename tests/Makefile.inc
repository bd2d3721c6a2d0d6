# SPDX-License-Identifier: GPL-2.0
# The test programs and the linters.
WORKLOADS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/selftests/*.c))
CORPUS_PROGRAMS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/corpus/*.c))
HUNT_PROGRAMS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/hunt/*.c))
COMPARE_PROGRAMS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/compare/*.c))
UNIT_TESTS := $(patsubst tests/%.c,build/%,$(wildcard tests/unit/*.c))

.PHONY: fuzz workloads corpus-programs hunt-programs test-programs lint lint-format lint-imports lint-shell format

workloads: $(WORKLOADS) $(COMPARE_PROGRAMS)
corpus-programs: $(CORPUS_PROGRAMS)
hunt-programs: $(HUNT_PROGRAMS)
test-programs: workloads corpus-programs hunt-programs $(UNIT_TESTS)

$(OUT)/selftests/before_connect: override LDFLAGS += -shared -fPIC
$(WORKLOADS) $(COMPARE_PROGRAMS) $(CORPUS_PROGRAMS) $(HUNT_PROGRAMS): $(OUT)/%: tests/%.c $(wildcard tests/selftests/*.h tests/corpus/*.h tests/hunt/*.h)
	$(say) CC $<
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(WARNINGS) $(if $(filter corpus/% hunt/%,$*),-D_GNU_SOURCE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< -lrdmacm -libverbs -lmnl -lpthread

build/mutants/rdmalife: tests/mutants/mute.c $(OBJECTS)
	$(say) LD $@
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(LOADER_FLAGS) $(CFLAGS) -Wl,--wrap=finding_log_add,--wrap=count_losses -o $@ $^ $(LOADER_LIBS)

# The unit tests run the loader's code under the sanitizers.
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED := $(patsubst %.c,build/sanitized/%.o,$(filter-out loader/main.c,$(SOURCES)))

build/sanitized/%.o: %.c Makefile | $(GENERATED)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(LOADER_FLAGS) $(SANITIZE) -MD -MP -c -o $@ $<

build/sanitized/loader.a: $(SANITIZED)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

build/unit/%: tests/unit/%.c $(wildcard tests/unit/*.h bpf/engine/*.h) build/sanitized/loader.a
	$(say) CC $<
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(LOADER_FLAGS) $(SANITIZE) -o $@ $< build/sanitized/loader.a $(LOADER_LIBS) -lcmocka

# FUZZ_SECONDS for each reader. What they find is left in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS := $(patsubst tests/%.c,build/%,$(wildcard tests/fuzz/*.c))
FUZZ := $(SANITIZE) -fsanitize=fuzzer-no-link

# glibc's obstack macros align an address by adding it to a null pointer.
build/fuzz/loader/util/pool.o: FUZZ += -fno-sanitize=pointer-overflow
build/fuzz/%.o: %.c Makefile | $(GENERATED)
	$(Q)mkdir -p $(@D)
	$(Q)$(CLANG) $(LOADER_FLAGS) $(FUZZ) -DMAX_DUMP_READS=20000000 -MD -MP -c -o $@ $<

build/fuzz/loader.a: $(SANITIZED:build/sanitized/%=build/fuzz/%)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(FUZZERS): build/fuzz/%: build/fuzz/tests/fuzz/%.o build/fuzz/loader.a
	$(Q)$(CLANG) $(SANITIZE) -fsanitize=fuzzer $(if $(filter core,$*),-Wl$(comma)--wrap=kdump_read) -o $@ $^ $(LOADER_LIBS)

fuzz:
	$(Q)scripts/deps fuzz
	$(Q)$(MAKE) -j$(JOBS) $(FUZZERS:%=%.run)

# The reader of dumps is given a real one, in which the fuzzer changes words.
build/fuzz/core.run: build/fuzz/vmcore
build/fuzz/vmcore:
	$(Q)scripts/deps test && $(MAKE) all workloads && tests/build-stranger 6.12
	$(Q)KEEP=$@ tests/host/last_words.sh 6.12 d

build/fuzz/%.run: build/fuzz/%
	$(Q)mkdir -p $<.corpus
	$(Q)$< -max_total_time=$(FUZZ_SECONDS) -max_len=32768 -timeout=60 -close_fd_mask=3 \
		-artifact_prefix=$<- $<.corpus tests/samples 2>$<.log || { tail -n 60 $<.log; exit 1; }
	$(Q)echo "$<: $$(tail -n 1 $<.log)"

C_FILES := $(shell find include bpf loader kmod tests -name '*.[ch]')
SHELL_FILES := $(shell grep -rlE '^\#(!/bin/| shellcheck shell=)' .ci kmod scripts tests)
KERNEL_C := $(filter kmod/%.c tests/selftests/module/%.c tests/faults/%.c,$(C_FILES))
TIDIED := $(patsubst %,build/tidy/%,$(filter %.c,$(C_FILES)))

lint: lint-format lint-imports lint-shell $(TIDIED)

lint-format:
	$(say) FORMAT "$(words $(C_FILES)) files"
	$(Q)clang-format --dry-run -Werror $(C_FILES)

lint-imports:
	$(say) LAYERS loader
	$(Q)scripts/check-imports

format:
	$(Q)clang-format -i $(C_FILES)

lint-shell:
	$(say) SHELL "$(words $(SHELL_FILES)) files"
	$(Q)shellcheck $(SHELL_FILES)

TIDY_FLAGS = $(LOADER_FLAGS)
build/tidy/bpf/%: TIDY_FLAGS = $(BPF_FLAGS)
build/tidy/bpf/probes.bpf.c build/tidy/bpf/busy.bpf.c: TIDY_FLAGS = $(BPF_FLAGS) $(call probe_flags,ib_core)
$(KERNEL_C:%=build/tidy/%): TIDY_FLAGS = $(shell scripts/kernel-cflags 6.12) -Iinclude -Ikmod/gates -Ikmod/check

# Two headers of the runtime are generated.
build/tidy/kmod/check/main.c build/tidy/kmod/check/wrappers.c: TIDY_FLAGS += -I$(shell kmod/check/build "$$(scripts/kernel headers 6.12)")

build/tidy/%: % $(filter %.h,$(C_FILES)) .clang-tidy | $(GENERATED)
	$(say) TIDY $<
	$(Q)mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@ 2>&1 || { cat $@; exit 1; }

-include $(SANITIZED:.o=.d) $(SANITIZED:build/sanitized/%.o=build/fuzz/%.d)
