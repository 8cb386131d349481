#include "sandbox/host_ids.h"

#include <stdlib.h>
#include <sys/random.h>

#include "base/file.h"
#include "base/number.h"
#include "base/subprocess.h"
#include "policy/level.h"

/* One for the whole host, whatever --root says. Each byte's lock stands for a range. */
#define LOCK_FILE "/run/maisbx-ids.lock"
#define NOBODY 65534
#define MAX_FILE_BYTES (256 * MIB)
#define LOOKUP_TIMEOUT_MS (30 * SECOND_MS)
#define GETENT_NOT_FOUND 2

static const struct word id_files[] = {
	{ "/etc/passwd", false },
	{ "/etc/group", false },
	{ "/etc/subuid", true },
	{ "/etc/subgid", true },
};

/* systemd's own accounts lie below our ranges. */
static const char *const local_sources[] = { "files", "systemd", "mymachines", NULL };
static const char *const databases[] = { "passwd", "group", NULL };

static void mark(uint64_t first, uint64_t count, bool *taken)
{
	if (count == 0 || first > UINT32_MAX)
		return;
	uint64_t end = first + (count < UINT32_MAX ? count : UINT32_MAX);

	for (uint64_t range = first > FIRST_HOST_ID ? (first - FIRST_HOST_ID) / IDS_PER_SANDBOX : 0;
	     range < HOST_ID_RANGES && FIRST_HOST_ID + range * IDS_PER_SANDBOX < end; range++)
		taken[range] = true;
}

void host_ids_mark(const char *text, bool holds_ranges, bool taken[HOST_ID_RANGES])
{
	scoped_mem char *copy = xformat("%s", text);

	for (char *rest = copy; rest;) {
		char *line = strsep(&rest, "\n");
		uint64_t numbers[4];

		/* A field that is no number reads as 0, which is in none of our ranges. */
		for_each_row(number, numbers)
			*number = line ? strtoull(strsep(&line, ":"), NULL, 10) : 0;
		if (holds_ranges) {
			mark(numbers[1], numbers[2], taken);
		} else {
			mark(numbers[2], 1, taken);
			mark(numbers[3], 1, taken);
		}
	}
}

bool host_ids_have_directory(struct arena *arena, const char *text)
{
	struct strings lines = split(arena, text, "\n");

	for_each(line, lines) {
		struct strings words = split(arena, text_before(arena, *line, "#"), ": \t\r");

		if (words.count == 0 || !strings_contain(databases, words.items[0]))
			continue;
		/* An action, such as [SUCCESS=merge], is no source. */
		for (const char *const *word = words.items + 1; *word; word++)
			if (!strpbrk(*word, "[=]") && !strings_contain(local_sources, *word))
				return true;
	}
	return false;
}

static int read_if_present(const char *path, struct buffer *text, struct error *err)
{
	buffer_add_text(text, "");
	if (read_file(AT_FDCWD, path, MAX_FILE_BYTES, text) < 0 && errno != ENOENT)
		return fail_errno(err, "read %s", path);
	return 0;
}

/*
 * A directory service cannot be listed, so it is asked for the ids that a sandbox's processes can have.
 * Our static program cannot load its modules, and getent can.
 */
static int ask_directory(struct arena *arena, uint32_t first, bool *is_taken, struct error *err)
{
	for (const char *const *database = databases; *database && !*is_taken; database++) {
		const char *args[] = { "getent",
				       *database,
				       arena_format(arena, "%u", first),
				       arena_format(arena, "%u", first + SANDBOX_ID),
				       arena_format(arena, "%u", first + NOBODY),
				       NULL };
		scoped_subprocess struct subprocess getent = { .path = "/usr/bin/getent",
							       .args = args,
							       .timeout_ms = LOOKUP_TIMEOUT_MS };

		if (subprocess_run(&getent, err) < 0)
			return -1;
		if (getent.status.code != 0 && getent.status.code != GETENT_NOT_FOUND)
			return subprocess_blame(&getent, err);
		*is_taken = getent.output.length > 0;
	}
	return 0;
}

static int set_lock(int fd, uint32_t range, short type)
{
	return fcntl(fd, F_OFD_SETLK, &(struct flock){ .l_type = type, .l_start = range, .l_len = 1 });
}

static int claim_free_range(struct arena *arena, bool *taken, bool has_directory, uint32_t *first,
			    struct error *err)
{
	scoped_fd int fd = open(LOCK_FILE, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	uint32_t start = 0;

	if (fd < 0)
		return fail_errno(err, "open " LOCK_FILE);
	/* Not the lowest, which a killed holder has just freed while its processes are still ending. */
	TEMP_FAILURE_RETRY(getrandom(&start, sizeof(start), 0));
	for (uint32_t tried = 0; tried < HOST_ID_RANGES; tried++) {
		uint32_t range = (start % HOST_ID_RANGES + tried) % HOST_ID_RANGES;

		if (taken[range])
			continue;
		if (set_lock(fd, range, F_WRLCK) < 0) {
			if (errno != EAGAIN && errno != EACCES)
				return fail_errno(err, "lock " LOCK_FILE);
			continue;
		}
		*first = FIRST_HOST_ID + range * IDS_PER_SANDBOX;
		if (has_directory && ask_directory(arena, *first, &taken[range], err) < 0)
			return fail_while(err, "ask the directory service for free ids");
		if (!taken[range])
			return take_fd(&fd);
		set_lock(fd, range, F_UNLCK);
	}
	return fail(err,
		    "no host ids are free from %u to %u: wait for a sandbox to end, or leave room in "
		    "/etc/subuid and /etc/subgid",
		    FIRST_HOST_ID, FIRST_HOST_ID + HOST_ID_RANGES * IDS_PER_SANDBOX - 1);
}

int host_ids_claim(struct arena *arena, uint32_t *first, struct error *err)
{
	scoped_buffer struct buffer sources = { 0 };
	bool taken[HOST_ID_RANGES] = { false };

	for_each_row(file, id_files) {
		scoped_buffer struct buffer text = { 0 };

		if (read_if_present(file->name, &text, err) < 0)
			return -1;
		host_ids_mark(text.data, file->value, taken);
	}
	if (read_if_present("/etc/nsswitch.conf", &sources, err) < 0)
		return -1;
	return claim_free_range(arena, taken, host_ids_have_directory(arena, sources.data), first, err);
}
