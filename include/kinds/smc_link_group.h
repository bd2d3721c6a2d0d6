/* SPDX-License-Identifier: GPL-2.0 */
/* The SMC-R links between two hosts, which their sockets share: struct smc_link_group. */
#ifndef RDMALIFE_PROBES_SMC_LINK_GROUP_H
#define RDMALIFE_PROBES_SMC_LINK_GROUP_H

#define SMC_LINK_GROUP_TRAITS (TRAIT_SLOW_TO_MAKE | TRAIT_LOOKS_DEAD_EARLY)

/* clang-format off */
#define SMC_LINK_GROUP_PROBES(X)								\
	X(smc, smc_wr_alloc_lgr_mem,   SMC_LINK_GROUP, PUBLISH,  ARG(0), 0)			\
	X(smc, smc_lgr_hold,           SMC_LINK_GROUP, CHECK,    over_rdma(ARG(0)), 0)		\
	X(smc, smc_lgr_put,            SMC_LINK_GROUP, CHECK,    over_rdma(ARG(0)), 0)		\
	X(smc, smc_lgr_terminate_work, SMC_LINK_GROUP, CHECK,    over_rdma(OUTER(0, smc_link_group, terminate_work)), 0) \
	X(smc, smc_lgr_free_work,      SMC_LINK_GROUP, CHECK,    over_rdma(OUTER(0, smc_link_group, free_work)), 0) \
	X(smc, smc_lgr_free,           SMC_LINK_GROUP, TEARDOWN, over_rdma(ARG(0)), 0)		\
	X(smc, smc_wr_free_lgr_mem,    SMC_LINK_GROUP, FREE,     ARG(0), 0)
/* clang-format on */

#endif
