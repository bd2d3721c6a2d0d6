/* SPDX-License-Identifier: GPL-2.0 */
/* An open /dev/infiniband/uverbs file: struct ib_uverbs_file. */
#ifndef RDMALIFE_PROBES_UVERBS_FILE_H
#define RDMALIFE_PROBES_UVERBS_FILE_H

#define UVERBS_FILE_TRAITS TRAIT_SLOW_TO_MAKE

/* clang-format off */
#define UVERBS_FILE_PROBES(X)									\
	X(ib_uverbs, setup_ufile_idr_uobject,     UVERBS_FILE, PUBLISH,  ARG(0), 0)		\
	X(ib_uverbs, ib_uverbs_get_ucontext_file, UVERBS_FILE, CHECK,    ARG(0), 0)		\
	X(ib_uverbs, uverbs_destroy_ufile_hw,     UVERBS_FILE, TEARDOWN, ARG(0), 0)		\
	X(ib_uverbs, ib_uverbs_release_file,      UVERBS_FILE, RELEASE,  OUTER(0, ib_uverbs_file, ref), 0)
/* clang-format on */

#endif
