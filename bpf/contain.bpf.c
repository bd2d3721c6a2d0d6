// SPDX-License-Identifier: GPL-2.0
/* Containment on stock modules. The hook does not see the command, so all of them are refused. */
#include "culprit.h"

#define MAY_WRITE 2
#define S_IFMT 0170000
#define S_IFCHR 0020000

/* Not inlined, so that every other read and write of the machine need save no register. */
static __noinline int judge_access(const struct file *file, int mask)
{
	struct process process;

	if (!shared.lsm_ran)
		shared.lsm_ran = true;
	if (!(mask & MAY_WRITE) || file->f_inode->i_rdev != shared.ucma_device ||
	    (file->f_inode->i_mode & S_IFMT) != S_IFCHR)
		return 0;

	process = current_process();
	if (!bpf_map_lookup_elem(&contained, &process))
		return 0;
	__sync_fetch_and_add(&shared.denied, 1);
	return -EPERM;
}

/* It does not run once another program has refused (invoke_bpf_mod_ret()). */
SEC("lsm/file_permission")
int BPF_PROG(refuse_commands, struct file *file, int mask)
{
	if (shared.lsm_ran && !shared.actions[ACTION_CONTAINED])
		return 0;
	return judge_access(file, mask);
}
