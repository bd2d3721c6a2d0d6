# SPDX-License-Identifier: GPL-2.0
# Installing, and the packages.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),,$(PREFIX))/etc
UNITDIR ?= $(PREFIX)/lib/systemd/system

PROGRAM ?= $(OUT)/rdmalife
# What `make kmod` has built. A package has none.
KMOD_SETS ?= $(wildcard build/kmod/*)
KMOD_DIR = $(BINDIR)/../lib/rdmalife/kmod
PACKAGING := scripts/packaging
SHARE = $(DESTDIR)$(PREFIX)/share
DKMS_TREE = $(DESTDIR)/usr/src/rdmalife-$(VERSION)
SELFTESTS = $(DESTDIR)$(PREFIX)/libexec/rdmalife/selftests
FILL = sed -e 's|@BINDIR@|$(BINDIR)|; s|@SYSCONFDIR@|$(SYSCONFDIR)|; s|@VERSION@|$(VERSION)|'

.PHONY: install install-dkms install-selftests deb test-deb static rpm image test-packages

# Settings that are there already are the administrator's.
install: $(PROGRAM) $(OUT)/all-fixes.md
	install -D $(PROGRAM) "$(DESTDIR)$(BINDIR)/rdmalife"
	install -Dm644 docs/rdmalife.8 "$(SHARE)/man/man8/rdmalife.8"
	install -Dm644 -t "$(SHARE)/doc/rdmalife" README.md CHANGELOG.md
	install -Dm644 -t "$(SHARE)/doc/rdmalife/docs" docs/*.md $(OUT)/all-fixes.md
	install -Dm644 $(PACKAGING)/completion.bash "$(SHARE)/bash-completion/completions/rdmalife"
	install -Dm644 $(PACKAGING)/alerts.yml "$(SHARE)/rdmalife/alerts.yml"
	$(FILL) $(PACKAGING)/rdmalife.service | install -Dm644 /dev/stdin "$(DESTDIR)$(UNITDIR)/rdmalife.service"
	for set in $(KMOD_SETS); do \
		to="$(KMOD_DIR)/$${set##*/}" && rm -rf "$(DESTDIR)$$to" && \
		install -Dm644 -t "$(DESTDIR)$$to" $$(find $$set -maxdepth 1 -type f) && \
		{ [ ! -e $$set/cflags ] || { { [ ! -e $$set/ahead ] || cp -r $$set/ahead "$(DESTDIR)$$to"; } && \
			sed -i "s|^-include .*|-include $$to/checked.h|; s|-I.*/ahead$$|-I$$to/ahead|" "$(DESTDIR)$$to"/*cflags; }; } || exit; \
	done
	test -e "$(DESTDIR)$(SYSCONFDIR)/default/rdmalife" || \
		install -Dm644 $(PACKAGING)/rdmalife.default "$(DESTDIR)$(SYSCONFDIR)/default/rdmalife"
	test -e "$(DESTDIR)$(SYSCONFDIR)/logrotate.d/rdmalife" || \
		install -Dm644 $(PACKAGING)/rdmalife.logrotate "$(DESTDIR)$(SYSCONFDIR)/logrotate.d/rdmalife"

install-dkms:
	mkdir -p "$(DKMS_TREE)"
	cp -r --parents .version kmod include/gate.h include/kinds.h scripts/kernel scripts/lib.sh scripts/distribution.sh "$(DKMS_TREE)"
	rm "$(DKMS_TREE)"/kmod/*/.clang-tidy
	test -e "$(DESTDIR)/etc/default/rdmalife-dkms" || \
		install -Dm644 $(PACKAGING)/rdmalife-dkms.default "$(DESTDIR)/etc/default/rdmalife-dkms"
	$(FILL) $(PACKAGING)/dkms.conf >"$(DKMS_TREE)/dkms.conf"
	for hooks in postinst.d header_postinst.d; do \
		$(FILL) $(PACKAGING)/kernel-hook | install -D /dev/stdin "$(DESTDIR)/etc/kernel/$$hooks/dkms-rdmalife" || exit; \
	done

# In the layout that the kernel's run_kselftest.sh expects.
install-selftests: workloads
	install -D -t "$(SELFTESTS)/rdmalife" $(WORKLOADS)
	cp -r tests/selftests/*.sh tests/selftests/config tests/selftests/settings tests/selftests/kinds \
		tests/selftests/module "$(SELFTESTS)/rdmalife"
	rm "$(SELFTESTS)/rdmalife/module/.clang-tidy"
	find tests/selftests -name '*.sh' -perm -u+x -printf 'rdmalife:%f\n' | sort >"$(SELFTESTS)/kselftest-list.txt"

deb:
	$(Q)scripts/deps deb
	$(Q)$(PACKAGING)/build-debs

test-deb: deb
	$(Q)scripts/deps deb-test
	$(Q)tests/packages/run

static:
	$(Q)scripts/deps static
	$(Q)$(MAKE) -j$(JOBS) build/rdmalife-static

build/rdmalife-static: $(filter-out %/modules/swap.o %/modules/install.o %/kmem/dump.o,$(OBJECTS)) \
		$(OUT)/loader/without_kmod.o $(OUT)/loader/without_dumps.o
	$(if $(filter build,$(OUT)),,$(error the static program cannot be cross-built; build it on $(TARGET)))
	$(say) LD $@
	$(Q)libraries=$$(scripts/static-libraries) && $(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--gc-sections -o $@ $^ -L"$$libraries" \
		$(shell $(PKG_CONFIG) --static --libs libbpf json-c libdw zlib) -lmnl

rpm: static
	$(Q)scripts/deps rpm
	$(Q)$(PACKAGING)/build-rpm

image:
	$(Q)scripts/deps static
	$(Q)$(MAKE) -j$(JOBS) all
	$(Q)$(PACKAGING)/build-image

test-packages:
	$(Q)scripts/deps package-test
	$(Q)$(MAKE) -j$(JOBS) all workloads
	$(Q)$(MAKE) rpm image
	$(Q)tests/run -p tests/packages/plan
