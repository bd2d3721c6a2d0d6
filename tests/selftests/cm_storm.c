// SPDX-License-Identifier: GPL-2.0
/*
 * cm_storm ADDRESS PORT SECONDS SEED
 *
 * Many threads take ids towards a connection, and destroy each at a random point on the way. All of
 * it is legal. The next id is made at once, so it often gets the memory of the last.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <rdma/rdma_cma.h>

#include "cm_util.h"

#define THREADS 32
#define KEPT 16
#define TIMEOUT_MS 2000

static struct sockaddr_in server;
static atomic_bool stopping;
static atomic_long made, resolved, connected;

static bool one_in(unsigned int *seed, int count)
{
	return rand_r(seed) % count == 0;
}

/* Returns false if none came in time. */
static bool next_event(struct rdma_event_channel *channel, int timeout_ms,
		       struct rdma_cm_event *copy)
{
	struct rdma_cm_event *event;

	if (poll(&(struct pollfd){ channel->fd, POLLIN, 0 }, 1, timeout_ms) <= 0 ||
	    rdma_get_cm_event(channel, &event))
		return false;
	*copy = *event;
	rdma_ack_cm_event(event);
	return true;
}

/* Gives up at once, or after a moment, as often as it waits for the event. */
static bool goes_on_to(struct rdma_cm_id *id, enum rdma_cm_event_type type, unsigned int *seed)
{
	struct rdma_cm_event event;

	if (one_in(seed, 2))
		return next_event(id->channel, TIMEOUT_MS, &event) && event.event == type;
	if (one_in(seed, 2))
		usleep(rand_r(seed) % 500);
	return false;
}

static void add_qp(struct rdma_cm_id *id)
{
	rdma_create_qp(
		id, NULL,
		&(struct ibv_qp_init_attr){ .cap = { 1, 1, 1, 1, 0 }, .qp_type = IBV_QPT_RC });
}

static void destroy(struct rdma_cm_id *id)
{
	if (id->qp)
		rdma_destroy_qp(id);
	CHECK(rdma_destroy_id(id));
}

static void advance(struct rdma_cm_id *id, unsigned int *seed)
{
	struct rdma_conn_param param = { .qp_num = 1000 + rand_r(seed) % 1000000 };

	if (rdma_resolve_addr(id, NULL, SA(server), TIMEOUT_MS) ||
	    !goes_on_to(id, RDMA_CM_EVENT_ADDR_RESOLVED, seed))
		return;
	resolved++;
	if (one_in(seed, 2) || rdma_resolve_route(id, TIMEOUT_MS) ||
	    !goes_on_to(id, RDMA_CM_EVENT_ROUTE_RESOLVED, seed))
		return;
	if (one_in(seed, 4))
		add_qp(id);
	if (rdma_connect(id, &param) ||
	    !goes_on_to(id, id->qp ? RDMA_CM_EVENT_ESTABLISHED : RDMA_CM_EVENT_CONNECT_RESPONSE,
			seed) ||
	    (!id->qp && rdma_establish(id)))
		return;
	connected++;
	if (one_in(seed, 2) && !rdma_disconnect(id))
		goes_on_to(id, RDMA_CM_EVENT_DISCONNECTED, seed);
}

/* An event can be withdrawn between the poll and the read. */
static struct rdma_event_channel *new_channel(void)
{
	struct rdma_event_channel *channel = rdma_create_event_channel();

	CHECK(!channel || fcntl(channel->fd, F_SETFL, O_NONBLOCK));
	return channel;
}

static void *run_client(void *seed)
{
	struct rdma_event_channel *channel = new_channel();
	struct rdma_cm_id *id;

	while (!stopping) {
		CHECK(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP));
		made++;
		advance(id, seed);
		destroy(id);
	}
	rdma_destroy_event_channel(channel);
	return NULL;
}

/* A request is rejected or accepted, and its id lasts until a later one takes its place. */
static void *run_server(void *argument)
{
	struct rdma_cm_id *listener = argument, *kept[KEPT] = {};
	struct rdma_cm_event event;
	unsigned int seed = 1;

	while (!stopping) {
		struct rdma_cm_id **place = &kept[rand_r(&seed) % KEPT];

		if (!next_event(listener->channel, 100, &event) ||
		    event.event != RDMA_CM_EVENT_CONNECT_REQUEST)
			continue;
		if (one_in(&seed, 4))
			rdma_reject(event.id, NULL, 0);
		else
			rdma_accept(event.id, &(struct rdma_conn_param){
						      .qp_num = 1000 + rand_r(&seed) % 1000000 });
		if (*place)
			destroy(*place);
		*place = event.id;
	}
	for (int i = 0; i < KEPT; i++)
		if (kept[i])
			destroy(kept[i]);
	destroy(listener);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS + 1];
	unsigned int seeds[THREADS];
	struct rdma_cm_id *listener;

	if (argc != 5)
		errx(2, "usage: cm_storm ADDRESS PORT SECONDS SEED");
	server = ipv4(argv[1], number(argv[2]));
	CHECK(rdma_create_id(new_channel(), &listener, NULL, RDMA_PS_TCP));
	CHECK(rdma_bind_addr(listener, SA(server)) || rdma_listen(listener, 4 * THREADS));
	CHECK(pthread_create(&threads[THREADS], NULL, run_server, listener));
	for (int i = 0; i < THREADS; i++) {
		seeds[i] = number(argv[4]) * THREADS + i;
		CHECK(pthread_create(&threads[i], NULL, run_client, &seeds[i]));
	}
	sleep(number(argv[3]));
	stopping = true;
	for (int i = 0; i <= THREADS; i++)
		pthread_join(threads[i], NULL);
	printf("%ld ids, %ld resolved, %ld connected\n", made, resolved, connected);
	return 0;
}
