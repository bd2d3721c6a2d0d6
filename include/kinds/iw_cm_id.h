/* SPDX-License-Identifier: GPL-2.0 */
/* An id of the iWARP connection manager: struct iwcm_id_private. */
#ifndef RDMALIFE_PROBES_IW_CM_ID_H
#define RDMALIFE_PROBES_IW_CM_ID_H

#define IW_CM_ID_TRAITS 0

/* clang-format off */
#define IW_CM_ID_PROBES(X)									\
	X(iw_cm, iw_create_cm_id,      IW_CM_ID, CREATE,   RET, 0)				\
	X(iw_cm, iw_cm_listen,         IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_cm_connect,        IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_cm_accept,         IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_cm_reject,         IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_cm_disconnect,     IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_cm_init_qp_attr,   IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, cm_event_handler,     IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, rem_ref,              IW_CM_ID, CHECK,    ARG(0), 0)				\
	X(iw_cm, iw_destroy_cm_id,     IW_CM_ID, TEARDOWN, ARG(0), 0)				\
	X(iw_cm, dealloc_work_entries, IW_CM_ID, RELEASE,  ARG(0), iw_id_in_use(hit, 0))		\
	X(iw_cm, iwcm_deref_id,        IW_CM_ID, RELEASE,  ARG(0), iw_id_in_use(hit, 1))
/* clang-format on */

#endif
