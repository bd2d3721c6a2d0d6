// SPDX-License-Identifier: GPL-2.0
/* Only in the static program, in place of what needs libkmod. That cannot be linked statically. */
#include "modules/install.h"
#include "modules/swap.h"
#include "util/diag.h"

int swap_back(void)
{
	return fail(
		STATUS_USAGE,
		"the static program cannot swap modules; use one built by 'make', or the image");
}

int swap_in(const char *directory, bool checked)
{
	return swap_back();
}

int install_set(const char *directory, bool checked)
{
	return swap_back();
}

int uninstall_set(void)
{
	return swap_back();
}

const char *installed_version(struct pool *pool, const char *module)
{
	return NULL;
}
