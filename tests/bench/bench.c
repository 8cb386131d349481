/*
 * Times the same work under several programs, interleaved so that the machine's noise falls on all alike.
 *
 * usage: bench TITLE ROUNDS NAME=COMMANDS...
 *
 * COMMANDS are words and semicolons, with no quoting and no shell. Ratios are to the second NAME.
 * Two take no time: `@FILE` writes a new number over the file's last 12 bytes, and `~` rests for a third of a
 * second.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "base/fd.h"
#include "base/number.h"
#include "base/text.h"

struct contender {
	const char *name;
	struct strings commands;
	double *ms;
	long peak_kib;
};

static double clock_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run_command(struct contender *contender, const char *command)
{
	scoped_arena struct arena arena = { 0 };
	char *const *args = (char *const *)split(&arena, command, " ").items;
	struct rusage usage;
	int status = 1;
	pid_t pid = fork();

	if (pid == 0) {
		int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);

		dup2(null_fd, STDIN_FILENO);
		dup2(null_fd, STDOUT_FILENO);
		execvp(args[0], args);
		_exit(127);
	}
	if (wait4(pid, &status, 0, &usage) < 0 || status != 0) {
		fprintf(stderr, "bench: this failed: %s\n", command);
		exit(1);
	}
	contender->peak_kib = usage.ru_maxrss > contender->peak_kib ? usage.ru_maxrss : contender->peak_kib;
}

static void make_new(const char *path)
{
	scoped_fd int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (lseek(fd, -12, SEEK_END) < 0 ||
	    dprintf(fd, "%011lld\n", (long long)(clock_ms() * 1000) % 100000000000) != 12)
		exit(1);
}

static double time_round(struct contender *contender)
{
	double total = 0;

	for_each(command, contender->commands) {
		double start = clock_ms();

		if (**command == '@') {
			make_new(*command + 1);
		} else if (**command == '~') {
			usleep(333000);
		} else {
			run_command(contender, *command);
			total += clock_ms() - start;
		}
	}
	return total;
}

/* A contender pays for the kernel's clean-up after the one before it, so the order goes both ways. */
static void play_round(struct contender *contenders, size_t count, size_t round)
{
	for (size_t turn = 0; turn < count; turn++) {
		struct contender *contender = &contenders[round % 2 ? (count - turn) % count : turn];

		contender->ms[round] = time_round(contender);
	}
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
	scoped_arena struct arena arena = { 0 };
	struct LIST(struct contender) all = { 0 };
	uint64_t rounds = 0;

	if (argc < 5 || !parse_unsigned(argv[2], &rounds) || rounds == 0)
		return 2;
	for (char **arg = argv + 3; *arg; arg++) {
		const char *name = strsep(arg, "=");

		*list_add(&arena, &all) = (struct contender){ name, split(&arena, *arg ? *arg : "", ";"),
							      arena_alloc(&arena, rounds * sizeof(double)) };
	}
	if (!all.items)
		return 2;
	/* To warm up, unless the rounds are few, and so long. */
	for_each(contender, all) {
		for (size_t round = 0; round < (rounds > 10 ? 3 : 0); round++)
			time_round(contender);
		contender->peak_kib = 0;
	}
	for (size_t round = 0; round < rounds; round++)
		play_round(all.items, all.count, round);
	for_each(contender, all)
		qsort(contender->ms, rounds, sizeof(double), compare);

	const struct contender *peer = &all.items[1];

	printf("\n%-24s %10s %10s %8s %10s %8s\n", argv[1], "median ms", "p99 ms", "ratio", "peak KiB",
	       "ratio");
	for_each(row, all)
		printf("  %-22s %10.2f %10.2f %8.2f %10ld %8.2f\n", row->name, row->ms[rounds / 2],
		       row->ms[rounds * 99 / 100], row->ms[rounds / 2] / peer->ms[rounds / 2], row->peak_kib,
		       (double)row->peak_kib / (double)peer->peak_kib);
	return 0;
}
