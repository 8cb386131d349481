#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "audit/append.h"
#include "audit/tail.h"
#include "audit/tidy.h"
#include "audit/times.h"
#include "audit/verify.h"
#include "base/clock.h"
#include "base/file.h"
#include "unit.h"

static struct audit_log new_log(struct arena *arena)
{
	struct audit_log log = { .path = mkdtemp(arena_format(arena, "/tmp/maisbx-unit-XXXXXX")),
				 .dir_fd = -1 };

	CHECK(audit_open(&log, &(struct error){ 0 }) == 0);
	return log;
}

static struct json *body_with(struct arena *arena, const char *key, const char *text)
{
	struct json *body = json_new(arena, JSON_OBJECT);

	json_add_string(body, key, text);
	return body;
}

static struct link add(struct audit_log *log, const char *text)
{
	scoped_arena struct arena arena = { 0 };
	struct receipt receipt = { 0 };

	CHECK(audit_append(log, body_with(&arena, "text", text), &receipt, &(struct error){ 0 }) == 0);
	return receipt.link;
}

/* Starts no process to tidy up. */
static void rotate(struct audit_log *log)
{
	scoped_tail struct tail tail = tail_new(log);
	struct error err;

	CHECK(tail_open(&tail, 0, &err) == 0 && tail_rotate(&tail, &err) == 0);
}

static uint64_t tidy(struct audit_log *log, uint64_t retention_ms)
{
	struct pruning pruning = { 0 };

	usleep(2000);
	log->policy.retention_ms = retention_ms;
	CHECK(audit_tidy(log, &pruning, &(struct error){ 0 }) == 0);
	log->policy.retention_ms = 0;
	return pruning.last;
}

static void remove_log(struct audit_log *log)
{
	audit_close(log);
	CHECK(remove_tree(AT_FDCWD, log->path) == 0);
}

/* The last record's number; 0 for a log that is not intact. */
static uint64_t verify_with(const struct audit_log *log, struct verification wanted, struct error *err)
{
	scoped_key struct key first = { 0 };
	scoped_chain struct chain chain = { 0 };

	wanted.key = &first;
	if (key_load_public(log->dir_fd, PUBLIC_KEY_FILE, &first, err) < 0 ||
	    audit_verify(log->dir_fd, &wanted, &chain, err) < 0)
		return 0;
	return chain.last.seq;
}

static uint64_t verified(const struct audit_log *log)
{
	return verify_with(log, (struct verification){ 0 }, &(struct error){ 0 });
}

static void check_fault(const struct audit_log *log, const char *place, const char *cause)
{
	struct error err = { 0 };

	CHECK(verify_with(log, (struct verification){ 0 }, &err) == 0);
	if (!after_prefix(err.text, place) || !strstr(err.text, cause))
		CHECK_TEXT(err.text, cause);
}

static void put_file(const struct audit_log *log, const char *name, const struct buffer *text)
{
	CHECK(replace_file(log->dir_fd, name, "put", 0600, text->data, text->length) == 0);
}

static struct buffer get_file(const struct audit_log *log, const char *name)
{
	struct buffer text = { 0 };

	CHECK(read_file(log->dir_fd, name, MIB, &text) == 0);
	return text;
}

/* `first` is the number of the file's first record, or 0 if no record is to be named. */
static void change_each_byte(struct arena *arena, const struct audit_log *log, const char *name,
			     unsigned first)
{
	scoped_buffer struct buffer text = get_file(log, name);
	scoped_fd int fd = openat(log->dir_fd, name, O_WRONLY | O_CLOEXEC);

	for (size_t at = 0, line = 0; at < text.length; line += text.data[at++] == '\n') {
		/* The first changes the case of a letter, which a lax reader of hexadecimal would miss. */
		const char changes[] = { (char)(text.data[at] ^ 0x20),
					 (char)(text.data[at] ^ (char)(1 + random_below(255))) };

		for_each_row(change, changes) {
			CHECK(pwrite(fd, change, 1, (off_t)at) == 1);
			check_fault(log, first ? arena_format(arena, "record %zu ", first + line) : "", "");
		}
		CHECK(pwrite(fd, text.data + at, 1, (off_t)at) == 1);
	}
}

static void every_byte(struct arena *arena)
{
	struct audit_log log = new_log(arena);

	add(&log, "pruned");
	rotate(&log);
	CHECK(tidy(&log, 1) == 2);
	add(&log, "closed");
	rotate(&log);
	add(&log, "open");
	add(&log, "last");
	CHECK(verified(&log) == 7);
	change_each_byte(arena, &log, PRUNED_FILE, 0);
	change_each_byte(arena, &log, segment_name(arena, 3), 3);
	change_each_byte(arena, &log, segment_name(arena, 6), 6);
	CHECK(verified(&log) == 7);
	remove_log(&log);
}

static void every_compressed_byte(struct arena *arena)
{
	const char *name = arena_format(arena, "%s" GZIP_SUFFIX, segment_name(arena, 1));
	struct audit_log log = new_log(arena);
	struct link last = add(&log, "closed");

	rotate(&log);
	tidy(&log, 0);

	scoped_buffer struct buffer bytes = get_file(&log, name);
	size_t passed = 0;

	for (size_t at = 0; at < bytes.length; at++) {
		char original = bytes.data[at];

		bytes.data[at] = (char)(original ^ (char)(1 + random_below(255)));
		put_file(&log, name, &bytes);
		/* Deflate has bits of padding, and more than one way to say the same. */
		if (verified(&log) != 0) {
			CHECK(verify_with(&log, (struct verification){ .receipt = &last },
					  &(struct error){ 0 }) == 2);
			CHECK(at >= 12 && at < bytes.length - 8 && ++passed < 5);
		}
		bytes.data[at] = original;
	}
	buffer_add_text(&bytes, "{}\n");
	put_file(&log, name, &bytes);
	check_fault(&log, "after record 2", "something was added at its end");
	remove_log(&log);
}

static void any_text(struct arena *arena)
{
	struct audit_log log = new_log(arena);

	add(&log, "\"}\n{\"seq\":2,\"signature\":\"\xc2\x9b\x7f\xe2\x80\xa8\xe2\x80\xae\xe2\x80\xac");
	for (int count = 1; count < 40; count++) {
		size_t length = random_below(20000);
		char *text = arena_alloc(arena, length + 1);

		while (length-- > 0)
			text[length] = (char)(1 + random_below(255));
		add(&log, text);
	}
	scoped_buffer struct buffer text = { 0 };

	CHECK(read_file(log.dir_fd, segment_name(arena, 1), 8 * MIB, &text) == 0 && verified(&log) == 40);
	CHECK(strstr(text.data, "\\u009b\\u007f\\u2028\\u202e") != NULL);
	struct strings lines = split(arena, text.data, "\n");

	for_each(line, lines)
		CHECK(same(printable(arena, *line), *line));
	remove_log(&log);
}

/* Adds a record to the named file as someone would who holds `key`. */
static struct link forge(const struct audit_log *log, const char *name, const struct key *key,
			 struct link after)
{
	scoped_arena struct arena arena = { 0 };
	scoped_sealed struct sealed sealed = { 0 };
	scoped_fd int fd = openat(log->dir_fd, name, O_WRONLY | O_APPEND | O_CLOEXEC);

	CHECK(record_seal(key, after, true, body_with(&arena, "text", "forged"), &sealed,
			  &(struct error){ 0 }) == 0);
	buffer_add_text(&sealed.line, "\n");
	CHECK(write_all(fd, sealed.line.data, sealed.line.length) == 0);
	return sealed.link;
}

static void keys_out_of_place(struct arena *arena)
{
	const char *closed = segment_name(arena, 1), *open = segment_name(arena, 3);
	scoped_signer struct signer old = { 0 }, new = { 0 };
	struct audit_log log = new_log(arena);
	struct error err;

	add(&log, "first");
	CHECK(signer_load(log.dir_fd, PRIVATE_KEY_FILE, &old, &err) == 0);
	rotate(&log);
	CHECK(signer_load(log.dir_fd, PRIVATE_KEY_FILE, &new, &err) == 0);

	scoped_buffer struct buffer intact = get_file(&log, closed);

	forge(&log, open, &old.key, new.follows);
	check_fault(&log, "record 3 ", "another key than its segment's");
	put_file(&log, open, &(struct buffer){ 0 });
	forge(&log, closed, &new.key, new.follows);
	check_fault(&log, "record 3 ", "after the record that closed its segment");
	put_file(&log, closed, &(struct buffer){ 0 });
	forge(&log, closed, &new.key, chain_start());
	check_fault(&log, "record 1 ", "another key than its segment's");
	put_file(&log, closed, &intact);
	forge(&log, open, &new.key, new.follows);
	CHECK(verified(&log) == 3);
	remove_log(&log);
}

/* The forger has no key, so it mends the hashes, and leaves the next honest writer to sign on top. */
static void no_laundering(struct arena *arena)
{
	const char *name = segment_name(arena, 1);
	struct audit_log log = new_log(arena);
	scoped_signer struct signer signer = { 0 }, forger = { 0 };
	struct link last = add(&log, "first");
	struct error err;

	CHECK(signer_load(log.dir_fd, PRIVATE_KEY_FILE, &signer, &err) == 0 &&
	      signer_generate(&forger, &err) == 0);
	memcpy(forger.key.public_hex, signer.key.public_hex, sizeof(forger.key.public_hex));
	last = forge(&log, name, &forger.key, forge(&log, name, &forger.key, last));
	check_fault(&log, "record 2 ", "its signature does not match");
	CHECK(add(&log, "honest").seq == last.seq + 1);
	add(&log, "and another");
	check_fault(&log, "record 2 ", "its signature does not match");
	rotate(&log);
	check_fault(&log, "record 2 ", "its signature does not match");
	remove_log(&log);
}

static void every_signature(struct arena *arena)
{
	struct audit_log log = new_log(arena);
	scoped_signer struct signer signer = { 0 }, other = { 0 };
	struct link last = add(&log, "first");
	struct error err;

	CHECK(signer_load(log.dir_fd, PRIVATE_KEY_FILE, &signer, &err) == 0 &&
	      signer_generate(&other, &err) == 0);
	memcpy(other.key.public_hex, signer.key.public_hex, sizeof(other.key.public_hex));
	forge(&log, segment_name(arena, 1), &signer.key,
	      forge(&log, segment_name(arena, 1), &other.key, last));
	CHECK(verified(&log) == 3);
	CHECK(verify_with(&log, (struct verification){ .every_signature = true }, &err) == 0);
	CHECK(after_prefix(err.text, "record 2 ") != NULL);
	remove_log(&log);
}

static void rotation_cut_short(struct arena *arena)
{
	for (int made_segment = 0; made_segment < 2; made_segment++) {
		struct audit_log log = new_log(arena);

		add(&log, "first");

		scoped_buffer struct buffer old_key = get_file(&log, PRIVATE_KEY_FILE);

		rotate(&log);
		CHECK(renameat(log.dir_fd, PRIVATE_KEY_FILE, log.dir_fd, NEXT_KEY_FILE) == 0);
		put_file(&log, PRIVATE_KEY_FILE, &old_key);
		CHECK(made_segment || unlinkat(log.dir_fd, segment_name(arena, 3), 0) == 0);
		CHECK(verified(&log) == 2);
		rotate(&log);
		CHECK(add(&log, "next").seq == 3 && verified(&log) == 3 &&
		      !file_exists(log.dir_fd, NEXT_KEY_FILE));
		remove_log(&log);
	}
}

static void tidying_cut_short(struct arena *arena)
{
	const char *second = segment_name(arena, 3), *gzipped = arena_format(arena, "%s" GZIP_SUFFIX, second);
	struct audit_log log = new_log(arena);

	add(&log, "first");
	rotate(&log);
	add(&log, "second");
	rotate(&log);

	scoped_buffer struct buffer text = get_file(&log, second);

	tidy(&log, 0);
	put_file(&log, second, &text);
	CHECK(verified(&log) == 4 && tidy(&log, 0) == 0);
	CHECK(verified(&log) == 4 && !file_exists(log.dir_fd, second) && file_exists(log.dir_fd, gzipped));
	CHECK(tidy(&log, 1) == 4);
	put_file(&log, second, &text);
	CHECK(verified(&log) == 5 && tidy(&log, 1) == 0);
	CHECK(verified(&log) == 5 && !file_exists(log.dir_fd, second));
	remove_log(&log);
}

#define WRITERS 64
#define KILLS 1000
#define MOST_RECORDS 100000

/* Shared with the writers: the hash of each record that one was told is on disk. */
struct acknowledged {
	struct digest hashes[MOST_RECORDS];
	volatile uint64_t last;
	uint64_t clashes, found;
};

static pid_t start_writer(struct audit_log *log, struct acknowledged *acks, int records)
{
	pid_t pid = fork();

	for (int count = 0; pid == 0; count++) {
		scoped_arena struct arena arena = { 0 };
		/* Some are longer than a page, since only between pages can a write be cut. */
		struct json *body = body_with(&arena, "text",
					      arena_format(&arena, "%*d", getpid() % 3 ? 1 : 9000, count));
		struct receipt receipt;

		if (count == records)
			_exit(0);
		if (audit_append(log, body, &receipt, &(struct error){ 0 }) < 0 ||
		    receipt.link.seq >= MOST_RECORDS)
			_exit(1);
		acks->clashes += acks->hashes[receipt.link.seq].hex[0] != '\0';
		acks->hashes[receipt.link.seq] = receipt.link.hash;
		acks->last = receipt.link.seq;
	}
	return pid;
}

static bool find_acknowledged(const struct chain *chain, const struct record *record,
			      const struct log_line *line, void *context)
{
	struct acknowledged *acks = context;

	acks->found += chain->last.seq < MOST_RECORDS &&
		       same(acks->hashes[chain->last.seq].hex, chain->last.hash.hex);
	return true;
}

static uint64_t check_acknowledged(struct audit_log *log, struct acknowledged *acks)
{
	uint64_t count = 0, last = add(log, "after the last crash").seq;
	struct error err = { 0 };

	/* Those that the writers left to tidy up are our children too. */
	while (wait(NULL) > 0)
		continue;
	for_each_row(hash, acks->hashes)
		count += strlen(hash->hex) == sizeof(hash->hex) - 1;
	CHECK(verify_with(log,
			  (struct verification){
				  .every_signature = true, .watch = find_acknowledged, .context = acks },
			  &err) == last);
	CHECK(acks->found == count && acks->clashes == 0);
	CHECK(tidy(log, 0) == 0 && file_exists(log->dir_fd, "000000000001.jsonl.gz"));
	return count;
}

static void with_writers(struct arena *arena, void (*act)(struct audit_log *log, struct acknowledged *acks))
{
	struct acknowledged *acks =
		mmap(NULL, sizeof(*acks), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct audit_log log = new_log(arena);

	log.policy.segment_size = 32 * KIB;
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	act(&log, acks);
	prctl(PR_SET_CHILD_SUBREAPER, 0);
	munmap(acks, sizeof(*acks));
	remove_log(&log);
}

static void write_at_once(struct audit_log *log, struct acknowledged *acks)
{
	pid_t writers[WRITERS];
	int status;

	for_each_row(writer, writers)
		*writer = start_writer(log, acks, 10);
	for_each_row(writer, writers)
		CHECK(waitpid(*writer, &status, 0) > 0 && status == 0);
	CHECK(check_acknowledged(log, acks) == 10 * (uint64_t)WRITERS);
}

static void write_and_die(struct audit_log *log, struct acknowledged *acks)
{
	for (int round = 0; round < KILLS / 2; round++) {
		uint64_t before = acks->last, deadline = now_ms() + MINUTE_MS;
		const pid_t writers[] = { start_writer(log, acks, 20), start_writer(log, acks, 20) };
		int status;

		/* Or, on a busy machine, they would die before they had begun. */
		while (acks->last == before && pause_before_retry(deadline))
			continue;
		if (acks->last == before)
			round = KILLS;
		for_each_row(writer, writers) {
			usleep((useconds_t)random_below(1500));
			CHECK(*writer > 0 && kill(*writer, SIGKILL) == 0);
			/* None may have found the log beyond repair. */
			CHECK(waitpid(*writer, &status, 0) > 0 && (WIFSIGNALED(status) || status == 0));
		}
	}
	CHECK(check_acknowledged(log, acks) >= KILLS / 2);
}

static void concurrency(struct arena *arena)
{
	with_writers(arena, write_at_once);
}

static void crashes(struct arena *arena)
{
	with_writers(arena, write_and_die);
}

static void times(struct arena *arena)
{
	static const char *const bad[] = { "",
					   "2026",
					   "2026-02-30",
					   "2026-13-01",
					   "2026-1-1",
					   "2026-01-01T",
					   "2026-01-01T24:00:00Z",
					   "2026-01-01T10:00:00",
					   "2026-01-01T10:00:00.Z",
					   "2026-01-01T10:00:00+25:00",
					   "2026-01-01T10:00:61Z" };
	int64_t ns = 0;

	CHECK(parse_time("2001-09-09T01:46:40.000000123Z", &ns) && ns == INT64_C(1000000000000000123));
	CHECK(parse_time("2001-09-09T03:16:40.5+01:30", &ns) && ns == INT64_C(1000000000500000000));
	CHECK(parse_time("1970-01-02", &ns) && ns == INT64_C(86400000000000));
	CHECK(parse_time("9999-01-01", &ns) && ns == INT64_MAX);
	for_each_row(text, bad)
		CHECK(!parse_time(*text, &ns));
}

// clang-format off
UNIT_TESTS(
	{ "a change to any one byte of the audit log is caught, in the record that holds it", every_byte },
	{ "no change to one byte of a compressed audit segment changes a record unseen", every_compressed_byte },
	{ "any text, of any length, makes exactly one audit record, which a terminal can only display", any_text },
	{ "an audit key is refused outside its segment, before it or after", keys_out_of_place },
	{ "an honest audit record does not vouch for a forged one beneath it", no_laundering },
	{ "checking every audit signature catches a key holder who vouched falsely", every_signature },
	{ "an audit rotation that was cut short verifies, and the next writer finishes it", rotation_cut_short },
	{ "an audit compression or pruning that was cut short verifies, and is finished", tidying_cut_short },
	{ "64 audit writers at once make one chain, across rotations", concurrency },
	{ "1,000 SIGKILLs of audit writers leave one chain, with every acknowledged record", crashes },
	{ "audit times are read to the nanosecond, and impossible ones are refused", times }
);
// clang-format on
