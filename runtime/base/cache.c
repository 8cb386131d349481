#include "base/cache.h"

#include <link.h>
#include <stdio.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

#define MAX_VALUE_BYTES (256 * KIB)

/* A slot's file is this header and then the value. */
struct header {
	struct digest key, value;
};

void cache_entry_free(struct cache_entry *entry)
{
	buffer_free(&entry->key);
}

void cache_key_add_number(struct cache_entry *entry, uint64_t number)
{
	buffer_add(&entry->key, &number, sizeof(number));
}

void cache_key_add(struct cache_entry *entry, const void *data, size_t length)
{
	/* With the lengths in it, two different lists of fields never make the same key. */
	cache_key_add_number(entry, length);
	buffer_add(&entry->key, data, length);
}

void cache_key_add_text(struct cache_entry *entry, const char *text)
{
	cache_key_add(entry, text, strlen(text));
}

/* The linker puts the build id among the notes of the first object, which is the program. */
static int add_notes(struct dl_phdr_info *program, size_t size, void *entry)
{
	for (int i = 0; i < program->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &program->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE)
			cache_key_add(entry, (const void *)(program->dlpi_addr + segment->p_vaddr),
				      segment->p_memsz);
	}
	return 1;
}

struct cache_entry cache_entry(int dir_fd, const char *kind)
{
	struct cache_entry entry = { .dir_fd = dir_fd, .kind = kind };

	dl_iterate_phdr(add_notes, &entry);
	return entry;
}

static char *slot_name(const struct cache_entry *entry, const struct digest *key)
{
	return xformat("%s-%.2s", entry->kind, key->hex);
}

bool cache_load(const struct cache_entry *entry, struct buffer *value)
{
	struct header wanted = { .key = digest_of(entry->key.data, entry->key.length) };
	scoped_mem char *name = slot_name(entry, &wanted.key);
	scoped_fd int fd = openat(entry->dir_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	scoped_buffer struct buffer file = { 0 };
	struct stat info;

	/* Whoever writes the cache sets the policy. */
	if (fd < 0 || fstat(fd, &info) < 0 || info.st_uid != geteuid() ||
	    (info.st_mode & (S_IWGRP | S_IWOTH)) ||
	    read_all(fd, sizeof(wanted) + MAX_VALUE_BYTES, &file) < 0 || file.length < sizeof(wanted))
		return false;
	wanted.value = digest_of(file.data + sizeof(wanted), file.length - sizeof(wanted));
	if (memcmp(file.data, &wanted, sizeof(wanted)) != 0)
		return false;
	buffer_add(value, file.data + sizeof(wanted), file.length - sizeof(wanted));
	return true;
}

void cache_store(const struct cache_entry *entry, const void *value, size_t length)
{
	struct header header = { digest_of(entry->key.data, entry->key.length), digest_of(value, length) };
	scoped_mem char *name = slot_name(entry, &header.key);
	/* Two writers may share this name. The worst they publish is a torn file, which reads as a miss. */
	scoped_mem char *temporary = xformat("%s.new", name);
	scoped_buffer struct buffer file = { 0 };

	buffer_add(&file, &header, sizeof(header));
	buffer_add(&file, value, length);
	if (length <= MAX_VALUE_BYTES)
		replace_file(entry->dir_fd, name, temporary, 0600, file.data, file.length);
}
