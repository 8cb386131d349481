#include "base/meanwhile.h"

#include <sched.h>
#include <signal.h>

#include "base/number.h"

/* The default is large enough for the kernel to clear a huge page for it. */
#define STACK_BYTES (256 * KIB)

/* A scheduler may well queue a new thread behind its maker, which would gain nothing. */
static bool find_other_cpus(cpu_set_t *cpus)
{
	int own = sched_getcpu();

	if (own < 0 || sched_getaffinity(0, sizeof(*cpus), cpus) < 0)
		return false;
	CPU_CLR((size_t)own, cpus);
	return CPU_COUNT(cpus) > 0;
}

void meanwhile_start(struct meanwhile *job, void *(*work)(void *context), void *context)
{
	pthread_attr_t attributes;
	cpu_set_t cpus;
	sigset_t all;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	job->is_running = find_other_cpus(&cpus) &&
			  pthread_attr_setaffinity_np(&attributes, sizeof(cpus), &cpus) == 0 &&
			  pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
			  pthread_attr_setsigmask_np(&attributes, &all) == 0 &&
			  pthread_create(&job->thread, &attributes, work, context) == 0;
	pthread_attr_destroy(&attributes);
}

void meanwhile_await(struct meanwhile *job)
{
	if (job->is_running)
		pthread_join(job->thread, NULL);
	job->is_running = false;
}
