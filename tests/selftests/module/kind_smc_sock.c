// SPDX-License-Identifier: GPL-2.0
/* An SMC socket. */
#include <net/sock.h>

#include "kinds.h"

static struct socket *socket;
static struct sock *locked;

static void *make(void)
{
	int err = sock_create_kern(&init_net, AF_SMC, SOCK_STREAM, 0, &socket);

	return err ? ERR_PTR(err) : socket->sk;
}

/* Some kernels free it after a grace period. */
static void destroy(void *sk)
{
	sock_release(socket);
	rcu_barrier();
}

/* It is on no list after its release, and then this changes nothing. */
static void touch(void *object)
{
	struct sock *sk = object;

	sk->sk_prot->unhash(sk);
}

static int obstruct(void *sk)
{
	locked = sk;
	lock_sock(locked);
	return 0;
}

/* The waiting task frees the socket as soon as it has the lock. */
static void go_on(void)
{
	sock_hold(locked);
	release_sock(locked);
	sock_put(locked);
}

struct subject smc_sock_subject = { "smc_sock", make, destroy, touch, obstruct, go_on };
