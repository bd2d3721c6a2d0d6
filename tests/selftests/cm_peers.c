// SPDX-License-Identifier: GPL-2.0
/*
 * Both ends of connections that a wildcard listener accepts and migrates, or that a listener
 * rejects.
 */
#include <stdbool.h>
#include <string.h>
#include <rdma/rdma_cma.h>

#include "cm_util.h"

#define TIMEOUT_MS 60000

static struct rdma_cm_id *await(struct rdma_event_channel *channel, enum rdma_cm_event_type type)
{
	struct rdma_cm_event *event;
	struct rdma_cm_id *id;

	CHECK(rdma_get_cm_event(channel, &event));
	if (event->event != type)
		errx(1, "got %s (%d), not %s", rdma_event_str(event->event), event->status,
		     rdma_event_str(type));
	id = event->id;
	rdma_ack_cm_event(event);
	return id;
}

static void add_qp(struct rdma_cm_id *id)
{
	struct ibv_qp_init_attr attr = { .cap = { 1, 1, 1, 1, 0 }, .qp_type = IBV_QPT_RC };

	CHECK(rdma_create_qp(id, NULL, &attr));
}

static void drop(struct rdma_cm_id *id)
{
	if (id->qp)
		rdma_destroy_qp(id);
	CHECK(rdma_destroy_id(id));
}

static void connect_once(struct rdma_cm_id *listener, struct sockaddr_in address, bool accept)
{
	struct rdma_event_channel *channel = rdma_create_event_channel();
	struct rdma_conn_param param = {};
	struct rdma_cm_id *client, *server;

	CHECK(!channel);
	CHECK(rdma_create_id(channel, &client, NULL, RDMA_PS_TCP));
	CHECK(rdma_resolve_addr(client, NULL, SA(address), TIMEOUT_MS));
	await(channel, RDMA_CM_EVENT_ADDR_RESOLVED);
	CHECK(rdma_resolve_route(client, TIMEOUT_MS));
	await(channel, RDMA_CM_EVENT_ROUTE_RESOLVED);
	add_qp(client);
	CHECK(rdma_connect(client, &param));

	server = await(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
	if (accept) {
		add_qp(server);
		CHECK(rdma_accept(server, &param));
		await(channel, RDMA_CM_EVENT_ESTABLISHED);
		await(listener->channel, RDMA_CM_EVENT_ESTABLISHED);
		CHECK(rdma_migrate_id(server, channel) ||
		      rdma_migrate_id(server, listener->channel));
		CHECK(rdma_disconnect(client));
		await(listener->channel, RDMA_CM_EVENT_DISCONNECTED);
	} else {
		CHECK(rdma_reject(server, NULL, 0));
		await(channel, RDMA_CM_EVENT_REJECTED);
	}
	drop(server);
	drop(client);
	rdma_destroy_event_channel(channel);
}

int main(int argc, char **argv)
{
	struct rdma_event_channel *channel;
	struct sockaddr_in address, local;
	struct rdma_cm_id *listener;
	bool wildcard;
	int on = 1;

	if (argc != 5)
		errx(2, "usage: cm_peers wildcard|reject ADDRESS PORT COUNT");
	wildcard = !strcmp(argv[1], "wildcard");
	address = ipv4(argv[2], number(argv[3]));
	local = wildcard ? ipv4("0.0.0.0", number(argv[3])) : address;

	channel = rdma_create_event_channel();
	CHECK(!channel);
	CHECK(rdma_create_id(channel, &listener, NULL, RDMA_PS_TCP));
	/* With this the listener is as near to case D as a correct program comes. */
	CHECK(rdma_set_option(listener, RDMA_OPTION_ID, RDMA_OPTION_ID_REUSEADDR, &on, sizeof(on)));
	CHECK(rdma_bind_addr(listener, SA(local)));
	CHECK(rdma_listen(listener, 4));
	for (long left = number(argv[4]); left; left--)
		connect_once(listener, address, wildcard);
	drop(listener);
	return 0;
}
