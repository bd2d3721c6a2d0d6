// SPDX-License-Identifier: GPL-2.0
/* Containment on stock modules. The hook does not see the command, so all of them are refused. */
#include "culprit.h"

#define MAY_WRITE 2
#define S_IFMT 0170000
#define S_IFCHR 0020000

SEC("lsm/file_permission")
int BPF_PROG(refuse_commands, struct file *file, int mask, int verdict)
{
	struct process process;

	if (verdict || !(mask & MAY_WRITE))
		return verdict < 0 && verdict >= -MAX_ERRNO ? verdict : 0;
	if (!shared.lsm_ran)
		shared.lsm_ran = true;
	if (!shared.actions[ACTION_CONTAINED] || file->f_inode->i_rdev != shared.ucma_device ||
	    (file->f_inode->i_mode & S_IFMT) != S_IFCHR)
		return 0;

	process = current_process();
	if (!bpf_map_lookup_elem(&contained, &process))
		return 0;
	__sync_fetch_and_add(&shared.denied, 1);
	return -EPERM;
}
