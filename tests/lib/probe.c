/* What the tests need and BusyBox lacks. It is static, so that it runs in any container. */
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/number.h"
#include "base/text.h"

static int say_result(long result)
{
	puts(result < 0 ? strerrorname_np(errno) : "ok");
	return 0;
}

static long number(const char *text)
{
	return (long)strtoull(text, NULL, 0);
}

/* An argument that starts with a slash is passed as a path. */
static int call(char **args)
{
	long values[6] = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(values) && args[i + 1]; i++)
		values[i] = args[i + 1][0] == '/' ? (long)args[i + 1] : number(args[i + 1]);
	long id = consists_of(args[0], DIGITS) ? number(args[0]) : seccomp_syscall_resolve_name(args[0]);

	return id < 0 ? 2
		      : say_result(syscall(id, values[0], values[1], values[2], values[3], values[4],
					   values[5]));
}

static int call_as_i386(char **args)
{
	long result = -ENOSYS;

#ifdef __x86_64__
	__asm__ volatile("int $0x80"
			 : "=a"(result)
			 : "a"(number(args[0]))
			 : "r8", "r9", "r10", "r11", "memory");
#endif
	errno = -(int)result;
	return say_result((int)result);
}

static int touch_memory(size_t bytes, int flags)
{
	char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	if (memory != MAP_FAILED)
		memset(memory, 1, bytes);
	return say_result(memory == MAP_FAILED ? -1 : 0);
}

static int allocate(char **args)
{
	return touch_memory((size_t)number(args[0]) * MIB, 0);
}

static int allocate_huge(char **args)
{
	return touch_memory((size_t)number(args[0]) * MIB, MAP_HUGETLB);
}

/* Prints how many children, up to the given number, could live at once. */
static int count_forks(char **args)
{
	int hold, release;
	long count = 0;

	if (make_pipe(&hold, &release) < 0)
		return 2;
	for (pid_t pid; count < number(args[0]) && (pid = fork()) >= 0; count++) {
		if (pid == 0) {
			close(release);
			_exit(read(hold, &count, 1) != 0);
		}
	}
	printf("%ld\n", count);
	return 0;
}

/* Spins for the given milliseconds, and prints the share of one CPU that it got, in percent. */
static int spin(char **args)
{
	uint64_t start = now_ms();
	clock_t before = clock();

	while (now_ms() < start + (uint64_t)number(args[0]))
		;
	printf("%ld\n", (clock() - before) / (CLOCKS_PER_SEC / 1000) * 100 / (long)(now_ms() - start));
	return 0;
}

/* An engine's console socket: takes one terminal, and prints what comes from it. */
static int serve_console(char **args)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0), master = -1;
	char text[4096];

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", args[0]);
	if (bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 || listen(listener, 1) < 0 ||
	    receive_with_fd(accept(listener, NULL, NULL), text, sizeof(text), &master) <= 0)
		return 2;
	for (ssize_t count; (count = read(master, text, sizeof(text))) > 0;)
		write_all(STDOUT_FILENO, text, (size_t)count);
	return 0;
}

/* Swaps two names until it is killed. */
static int exchange(char **args)
{
	while (renameat2(AT_FDCWD, args[0], AT_FDCWD, args[1], RENAME_EXCHANGE) == 0)
		usleep(50);
	return 2;
}

static int notify(char **args)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = getenv("NOTIFY_SOCKET");
	scoped_fd int fd = socket(AF_UNIX, SOCK_DGRAM, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path ? path : "");
	return fd < 0 ||
	       sendto(fd, args[0], strlen(args[0]), 0, (struct sockaddr *)&address, sizeof(address)) < 0;
}

static const struct {
	const char *name;
	int (*run)(char **args);
} probes[] = {
	{ "call", call },
	{ "i386", call_as_i386 },
	{ "allocate", allocate },
	{ "huge", allocate_huge },
	{ "forks", count_forks },
	{ "spin", spin },
	{ "console", serve_console },
	{ "notify", notify },
	{ "exchange", exchange },
};

int main(int argc, char **argv)
{
	for_each_row(probe, probes)
		if (argc > 2 && same(argv[1], probe->name))
			return probe->run(argv + 2);
	return 2;
}
