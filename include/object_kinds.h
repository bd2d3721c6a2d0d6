/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of object. The patched modules are built with these numbers, so only add at the end. */
#ifndef RDMALIFE_OBJECT_KINDS_H
#define RDMALIFE_OBJECT_KINDS_H

/* clang-format off */
#define KINDS(X)				\
	X(CM_ID,	  "cm_id")		\
	X(UCMA_CTX,	  "ucma_ctx")		\
	X(IB_DEVICE,	  "ib_device")		\
	X(SMC_IB_DEVICE,  "smc_ib_device")	\
	X(NET_DEVICE,	  "net_device")		\
	X(QP,		  "qp")			\
	X(CQ,		  "cq")			\
	X(SMC_LINK_GROUP, "smc_link_group")

#define AS_KIND(id, name) KIND_##id,
enum kind { KINDS(AS_KIND) NR_KINDS };
/* clang-format on */

#endif
