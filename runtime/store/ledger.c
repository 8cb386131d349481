#include "store/ledger.h"

#include <inttypes.h>
#include <search.h>
#include <time.h>

#include "base/file.h"
#include "base/number.h"
#include "store/words.h"

/* Then the time, and three words for each entry. */
#define FORMAT "maisbx ledger 1"

uint64_t nanoseconds(struct timespec time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t read_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return nanoseconds(now);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct ledger_entry *)a)->path, ((const struct ledger_entry *)b)->path);
}

static void leave_to_arena(void *entry)
{
}

void ledger_free(struct ledger *ledger)
{
	tdestroy(ledger->tree, leave_to_arena);
	ledger->tree = NULL;
}

const struct ledger_entry *ledger_find(const struct ledger *ledger, const char *path)
{
	struct ledger_entry **found = tfind(&(struct ledger_entry){ path }, &ledger->tree, compare_paths);

	return found ? *found : NULL;
}

void ledger_set(struct ledger *ledger, struct ledger_entry entry)
{
	const struct ledger_entry *old = ledger_find(ledger, entry.path);

	if (old && same(old->host, entry.host) && same(old->copy, entry.copy))
		return;
	struct ledger_entry **slot =
		tsearch(arena_copy(ledger->arena, &entry, sizeof(entry)), &ledger->tree, compare_paths);

	if (!slot)
		out_of_memory();
	**slot = entry;
	ledger->is_changed = true;
}

struct ledger ledger_load(const struct store *store)
{
	struct strings words = words_read(store->arena, FORMAT, store->dir_fd, LEDGER_FILE);
	struct ledger ledger = { store->arena, store->record.opened_ns };

	if (words.count > 0 && parse_unsigned(words.items[0], &ledger.since_ns))
		for (size_t i = 1; i + 2 < words.count; i += 3)
			ledger_set(&ledger, (struct ledger_entry){ words.items[i], words.items[i + 1],
								   words.items[i + 2] });
	ledger.is_changed = false;
	return ledger;
}

static void print_entry(const void *node, VISIT visit, void *text)
{
	const struct ledger_entry *entry = *(const struct ledger_entry *const *)node;

	if (visit != postorder && visit != leaf)
		return;
	words_add(text, entry->path);
	words_add(text, entry->host);
	words_add(text, entry->copy);
}

int ledger_save(struct ledger *ledger, const struct store *store, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	if (!ledger->is_changed)
		return 0;
	words_add(&text, FORMAT);
	words_add(&text, arena_format(ledger->arena, "%" PRIu64, ledger->since_ns));
	twalk_r(ledger->tree, print_entry, &text);
	if (replace_file(store->dir_fd, LEDGER_FILE, LEDGER_FILE ".new", 0600, text.data, text.length) < 0)
		return fail_errno(err, "write %s/" LEDGER_FILE, store->path);
	ledger->is_changed = false;
	return 0;
}

int ledger_begin(const struct store *store, uint64_t since_ns, struct error *err)
{
	return ledger_save(&(struct ledger){ store->arena, since_ns, .is_changed = true }, store, err);
}
