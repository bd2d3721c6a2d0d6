// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <libmnl/libmnl.h>
#include <rdma/rdma_netlink.h>

#include "modules/links.h"
#include "util/diag.h"
#include "util/files.h"

#define DEVICES "/sys/class/infiniband"

/* rxe names its netdev in "parent". So did siw once, but that is an RNIC. */
static bool read_link(const char *name, struct link *link)
{
	char type[16];

	read_file(type, sizeof(type), DEVICES "/%s/node_type", name);
	if (strncmp(type, "1:", 2) != 0 ||
	    read_file(link->netdev, sizeof(link->netdev), DEVICES "/%s/parent", name) <= 0)
		return false;
	link->netdev[strcspn(link->netdev, "\n")] = '\0';
	snprintf(link->name, sizeof(link->name), "%.63s", name);
	return true;
}

struct link *links_list(size_t *count)
{
	DIR *devices = opendir(DEVICES);
	struct link *links = NULL, link;
	struct dirent *device;

	*count = 0;
	if (!devices)
		return NULL;
	while ((device = readdir(devices))) {
		if (!read_link(device->d_name, &link))
			continue;
		links = must(reallocarray(links, *count + 1, sizeof(*links)));
		links[(*count)++] = link;
	}
	closedir(devices);
	return links;
}

int link_add(const struct link *link)
{
	char buffer[1024];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct mnl_socket *socket;
	struct link present;
	ssize_t length;
	int err = 0;

	if (read_link(link->name, &present))
		return 0;
	socket = mnl_socket_open2(NETLINK_RDMA, SOCK_CLOEXEC);
	if (!socket)
		return -errno;
	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_NEWLINK);
	request->nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
	mnl_attr_put_strz(request, RDMA_NLDEV_ATTR_DEV_NAME, link->name);
	mnl_attr_put_strz(request, RDMA_NLDEV_ATTR_LINK_TYPE, "rxe");
	mnl_attr_put_strz(request, RDMA_NLDEV_ATTR_NDEV_NAME, link->netdev);
	length = mnl_socket_sendto(socket, request, request->nlmsg_len);
	if (length >= 0)
		length = mnl_socket_recvfrom(socket, buffer, sizeof(buffer));
	if (length < 0 || mnl_cb_run(buffer, length, 0, 0, NULL, NULL) < 0)
		err = -errno;
	mnl_socket_close(socket);
	return err;
}
