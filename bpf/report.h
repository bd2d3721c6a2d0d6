/* SPDX-License-Identifier: GPL-2.0 */
/* Findings and events on their way to the loader. */
#ifndef RDMALIFE_REPORT_H
#define RDMALIFE_REPORT_H

#include "hit.h"
#include "stack.h"

static __always_inline void fill_step(struct step *step, const struct hit *hit, enum op op)
{
	step->time = bpf_ktime_get_ns();
	step->pid = hit->pid;
	step->site = hit->site;
	step->op = op;
	step->detail = (__u8)hit->facts;
}

static __always_inline void fill_event(struct event_message *event, const struct hit *hit,
				       const struct record *record, enum op op, __u64 stack)
{
	event->kind = hit->kind;
	event->address = hit->address;
	event->generation = record ? record->generation : 0;
	event->stack = stack;
	fill_step(&event->step, hit, op);
	bpf_get_current_comm(event->comm, sizeof(event->comm));
}

static __always_inline void send_event(const struct hit *hit, const struct record *record,
				       enum op op, __u64 stack)
{
	struct event_message *event = NULL;

	if (!settings.events)
		return;
	/* The last quarter of the ring is for findings and their stacks. */
	if (bpf_ringbuf_query(&messages, BPF_RB_AVAIL_DATA) <
	    bpf_ringbuf_query(&messages, BPF_RB_RING_SIZE) / 4 * 3)
		event = bpf_ringbuf_reserve(&messages, sizeof(*event), 0);
	if (!event) {
		lose(LOSS_EVENTS);
		return;
	}
	event->type = MESSAGE_EVENT;
	fill_event(event, hit, record, op, stack);
	bpf_ringbuf_submit(event, 0);
}

/* Starts a finding, for the caller to send or discard. */
static __always_inline struct finding_message *
finding_new(const struct hit *hit, const struct record *record, enum rule rule, __u64 stack)
{
	struct finding_message *finding = bpf_ringbuf_reserve(&messages, sizeof(*finding), 0);

	if (!finding) {
		lose(LOSS_FINDINGS);
		return NULL;
	}
	finding->access.type = MESSAGE_FINDING;
	fill_event(&finding->access, hit, record, OP_CALL, stack);
	finding->rule = rule;
	finding->inside = 0;
	finding->references = 0;
	/* With no record the read fails, and that clears the copy. */
	bpf_probe_read_kernel(&finding->record, sizeof(finding->record), record);
	return finding;
}

/* Findings with the same rule and stacks are one finding. */
static __always_inline __u64 finding_key(const struct hit *hit, const struct record *record,
					 enum rule rule, __u64 stack)
{
	__u64 key = hash_word(hash_word(HASH_SEED, rule << 8 | hit->kind), stack);

	return record ? hash_word(hash_word(key, record->alloc_stack), record->free_stack) : key;
}

static __always_inline bool count_repeat(__u64 key)
{
	__u64 *count = bpf_map_lookup_elem(&repeats, &key);

	if (count)
		__sync_fetch_and_add(count, 1);
	return count;
}

static __always_inline void finding_send(struct finding_message *finding, __u64 key)
{
	__u64 none = 0;

	finding->key = key;
	if (!bpf_map_update_elem(&repeats, &key, &none, BPF_NOEXIST)) {
		bpf_ringbuf_submit(finding, 0);
		return;
	}
	bpf_ringbuf_discard(finding, 0);
	if (!count_repeat(key))
		lose(LOSS_FINDINGS);
}

/* Reports that the current task broke a rule. The record may be NULL. */
static __noinline int report(const struct hit *hit, const struct record *record, enum rule rule,
			     __s64 references)
{
	__u64 stack = current_stack(hit->ctx);
	__u64 key = finding_key(hit, record, rule, stack);
	struct finding_message *finding;

	if (count_repeat(key))
		return 0;
	finding = finding_new(hit, record, rule, stack);
	if (finding) {
		finding->references = references;
		finding_send(finding, key);
	}
	return 0;
}

#endif
