// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <bpf/libbpf.h>

#include "attach/checks.h"
#include "util/containers.h"
#include "util/diag.h"
#include "util/files.h"

/* Finding a module's BTF takes CAP_SYS_ADMIN, which also stands for CAP_BPF and CAP_PERFMON. */
static const char *check_privilege(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3];

	if (!has_host_namespace("user"))
		return "CAP_SYS_ADMIN in a user namespace is not enough; start the container as root, with --privileged and --userns=host";
	if (!syscall(SYS_capget, &header, data) && data[0].effective & CAP_TO_MASK(CAP_SYS_ADMIN))
		return NULL;
	if (runs_in_container())
		return "tracing the kernel needs CAP_SYS_ADMIN; run this as root, and start the container with --privileged, or a pod with 'privileged: true'";
	return "tracing the kernel needs CAP_SYS_ADMIN; run this as root";
}

const char *check_pids(void)
{
	if (has_host_namespace("pid"))
		return NULL;
	return "the host's processes cannot be seen from this pid namespace; start the container with --pid=host, or a pod with 'hostPID: true'";
}

static const char *check_lockdown(void)
{
	char modes[128];

	read_file(modes, sizeof(modes), "/sys/kernel/security/lockdown");
	if (!strstr(modes, "[confidentiality]"))
		return NULL;
	return "kernel lockdown is at \"confidentiality\", which keeps BPF from reading kernel memory; boot with lockdown=integrity";
}

static const char *check_btf(void)
{
	if (!access("/sys/kernel/btf/vmlinux", R_OK))
		return NULL;
	return "the kernel has no BTF (/sys/kernel/btf/vmlinux); mount sysfs, or boot a kernel built with CONFIG_DEBUG_INFO_BTF=y";
}

static const char *check_bpf(void)
{
	if (libbpf_major_version() == 1 && libbpf_minor_version() < 1)
		return "libbpf is older than 1.1; use the program that 'make static' builds on a newer machine";
	if (libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_KPROBE, NULL) <= 0)
		return "the kernel refuses BPF tracing programs; leave any container or seccomp filter, or boot a kernel built with CONFIG_BPF_EVENTS=y";
	if (libbpf_probe_bpf_helper(BPF_PROG_TYPE_KPROBE, BPF_FUNC_probe_read_kernel, NULL) <= 0)
		return "the kernel keeps BPF from reading its memory, as lockdown does; boot with lockdown=integrity";
	if (libbpf_probe_bpf_helper(BPF_PROG_TYPE_KPROBE, BPF_FUNC_loop, NULL) <= 0)
		return "the kernel's BPF is too old; boot Linux 6.1 or later";
	return NULL;
}

/* A container may not have securityfs. Then one refusal tells, and lockdown is never lifted. */
static bool kprobes_are_off(void)
{
	static bool locked_down;
	char text[128];

	read_file(text, sizeof(text), "/sys/kernel/security/lockdown");
	locked_down |= *text && !strstr(text, "[none]");
	/* Lockdown closes this file to everybody, and logs each attempt to open it. */
	if (locked_down)
		return false;
	locked_down = read_file(text, sizeof(text), "/sys/kernel/debug/kprobes/enabled") < 0 &&
		      errno == EPERM;
	return *text == '0';
}

const char *check_switches(void)
{
	char value[8];

	read_file(value, sizeof(value), "/proc/sys/kernel/ftrace_enabled");
	if (*value == '0')
		return "ftrace is switched off, so no probe would run; run 'sysctl kernel.ftrace_enabled=1'";
	if (kprobes_are_off())
		return "kprobes are switched off; write 1 to /sys/kernel/debug/kprobes/enabled";
	return NULL;
}

const struct check checks[] = {
	{ "privilege", check_privilege },
	{ "lockdown", check_lockdown },
	{ "btf", check_btf },
	{ "bpf", check_bpf },
};

const size_t nr_checks = ARRAY_SIZE(checks);

const char *why_no_bpf(void)
{
	if (check_privilege() || check_pids())
		return NULL;
	return check_lockdown() ?: check_btf() ?: check_bpf();
}

int run_checks(const char *verb)
{
	for (size_t i = 0; i < nr_checks; i++) {
		const char *problem = checks[i].run();

		if (problem)
			return fail(STATUS_CANNOT_TRACE, "cannot %s: %s", verb, problem);
	}
	return 0;
}
