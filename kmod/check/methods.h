/* SPDX-License-Identifier: GPL-2.0 */
/* Failures of the drivers' methods, and of the RDMA core's own look-ups. These two sleep. */
#ifndef RDMALIFE_METHODS_H
#define RDMALIFE_METHODS_H

void methods_begin(void);
void methods_end(void);

#endif
