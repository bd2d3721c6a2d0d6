// SPDX-License-Identifier: GPL-2.0
/*
 * The runtime of the checked modules. They are compiled to call it before each load and store, and
 * in place of the functions that free memory. It keeps what they free for a while, and reports any
 * access to that.
 */
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/shrinker.h>

#include "ledger.h"
#include "paths.h"
#include "relay.h"
#include "wrappers.h"

static unsigned int quarantine_mib = 16;
module_param(quarantine_mib, uint, 0444);
MODULE_PARM_DESC(quarantine_mib, "The most freed memory to keep, from 1 to 1024");
module_param_named(passed_over, quarantined.passed_over, ulong, 0444);
module_param_named(shortest_stay, quarantined.shortest_stay, ulong, 0444);
module_param_named(turned_over, quarantined.turned_over, ulong, 0444);
module_param_named(reports, nr_reports, ulong, 0444);
module_param(ledger_losses, ulong, 0444);

static int get_objects(char *text, const struct kernel_param *parameter)
{
	return sysfs_emit(text, "%lu\n", quarantine_count().objects);
}
module_param_call(quarantined, NULL, get_objects, NULL, 0444);

static int get_bytes(char *text, const struct kernel_param *parameter)
{
	return sysfs_emit(text, "%lu\n", quarantine_count().bytes);
}
module_param_call(quarantined_bytes, NULL, get_bytes, NULL, 0444);

static bool ledger;
module_param(ledger, bool, 0444);
MODULE_PARM_DESC(ledger, "Keep the ledger of references from the start, with no tracer");

static int set_tracer(const char *text, const struct kernel_param *parameter)
{
	pid_t pid;
	int err = kstrtoint(text, 10, &pid);

	if (err)
		return err;
	report_to_tracer(pid);
	WRITE_ONCE(quarantined.shortest_stay, 0);
	return 0;
}
module_param_call(tracer, set_tracer, NULL, NULL, 0200);
MODULE_PARM_DESC(tracer, "A tracer writes its pid, and each site is then reported anew");

static int set_flush(const char *text, const struct kernel_param *parameter)
{
	quarantine_flush();
	return 0;
}
module_param_call(flush, set_flush, NULL, NULL, 0200);
MODULE_PARM_DESC(flush, "Writing to it empties the quarantine, and shows writes by unchecked code");

static unsigned long count_objects(struct shrinker *shrinker, struct shrink_control *control)
{
	return READ_ONCE(quarantined.objects) ?: SHRINK_EMPTY;
}

static unsigned long scan_objects(struct shrinker *shrinker, struct shrink_control *control)
{
	return quarantine_shrink(control->nr_to_scan) ?: SHRINK_STOP;
}

/* Since commit c42d50aefd17 ("mm: shrinker: add infrastructure for dynamically allocating
 * shrinker"). */
#ifdef SHRINKER_ALLOCATED
static struct shrinker *shrinker;

static int add_shrinker(void)
{
	shrinker = shrinker_alloc(0, KBUILD_MODNAME);
	if (!shrinker)
		return -ENOMEM;
	shrinker->count_objects = count_objects;
	shrinker->scan_objects = scan_objects;
	shrinker_register(shrinker);
	return 0;
}

static void remove_shrinker(void)
{
	shrinker_free(shrinker);
}
#else
static struct shrinker shrinker = { .count_objects = count_objects,
				    .scan_objects = scan_objects,
				    .seeks = DEFAULT_SEEKS };

static int add_shrinker(void)
{
	return register_shrinker(&shrinker, KBUILD_MODNAME);
}

static void remove_shrinker(void)
{
	unregister_shrinker(&shrinker);
}
#endif

static void module_comes(void)
{
	/* Each load of a module leaves stacks behind that will never be seen again. */
	if (stacks_running_out()) {
		stacks_forget();
		allocations_forget();
		ledger_forget();
		quarantine_flush();
	}
	paths_forget_addresses();
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	static DEFINE_MUTEX(mutex);

	mutex_lock(&mutex);
	if (state == MODULE_STATE_COMING)
		module_comes();
	/* The release of a netdev or a socket may use a module that it does not pin. */
	if (state == MODULE_STATE_GOING) {
		quarantine_flush_brief();
		ledger_end((unsigned long)module, sizeof(struct module));
	}
	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		stacks_keep_names(module, state == MODULE_STATE_LIVE);
	mutex_unlock(&mutex);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

static void free_tables(void)
{
	quarantine_exit();
	ledger_exit();
	allocations_exit();
	stacks_exit();
	report_to_tracer(0);
}

static int __init check_init(void)
{
	int err;

	if (!quarantine_mib || quarantine_mib > 1024)
		return -EINVAL;
	err = stacks_init()						   ?:
		      allocations_init()				   ?:
		      quarantine_init((unsigned long)quarantine_mib << 20) ?:
		      (ledger ? ledger_open() : 0);
	err = err ?: add_shrinker();
	if (err)
		goto tables;
	err = register_netdevice_notifier(&netdev_notifier);
	if (err)
		goto shrinker;
	err = paths_init();
	if (err)
		goto notifier;
	err = ledger_file_init();
	if (err)
		goto paths;
	err = relay_init();
	if (err)
		goto ledger_file;
	register_module_notifier(&module_notifier);
	return 0;

ledger_file:
	ledger_file_exit();
paths:
	paths_exit();
notifier:
	unregister_netdevice_notifier(&netdev_notifier);
shrinker:
	remove_shrinker();
tables:
	free_tables();
	return err;
}
module_init(check_init);

static void __exit check_exit(void)
{
	unregister_netdevice_notifier(&netdev_notifier);
	unregister_module_notifier(&module_notifier);
	relay_exit();
	ledger_file_exit();
	paths_exit();
	remove_shrinker();
	free_tables();
}
module_exit(check_exit);

MODULE_DESCRIPTION("Answers the address checks of rdmalife's checked modules");
MODULE_LICENSE("GPL");
#include "version.h"
