// SPDX-License-Identifier: GPL-2.0
/* An open uverbs file. */
#include <linux/file.h>
#include <linux/fs.h>
#include <rdma/uverbs_ioctl.h>

#include "kinds.h"

static struct file *opened;

static void *make(void)
{
	opened = filp_open("/dev/infiniband/uverbs0", O_RDWR, 0);
	return IS_ERR(opened) ? opened : opened->private_data;
}

/*
 * fput() would release it only on the way back to user space, too late for a call straight after.
 */
static void destroy(void *file)
{
	static const struct file_operations none;

	opened->f_op->release(file_inode(opened), opened);
	replace_fops(opened, &none);
	fput(opened);
}

static void touch(void *file)
{
	ib_uverbs_get_ucontext_file(file);
}

OBSTRUCT_IN(rxe, dealloc_ucontext, void, (struct ib_ucontext * context), (context))

struct subject uverbs_file_subject = { "uverbs_file", make, destroy, touch, obstruct };
