#include "base/cache.h"

#include <link.h>
#include <stdio.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

/* Of the older values in a slot. */
#define MAX_KEPT_BYTES (16 * KIB)

/* A slot's file is a row of these, each followed by its value. The newest comes first. */
struct header {
	struct digest key, value;
	uint32_t length;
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

static void read_slot(const struct cache_entry *entry, const char *name, struct buffer *slot)
{
	scoped_fd int fd = openat(entry->dir_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat info;

	/* Whoever writes the cache sets the policy. */
	if (fd < 0 || fstat(fd, &info) < 0 || info.st_uid != geteuid() ||
	    (info.st_mode & (S_IWGRP | S_IWOTH)) ||
	    read_all(fd, sizeof(struct header) + CACHE_MAX_BYTES + MAX_KEPT_BYTES, slot) < 0)
		slot->length = 0;
}

/* Returns the length of the header and value that start `at` bytes into the slot, or 0 if there are none. */
static size_t read_header(const struct buffer *slot, size_t at, struct header *header)
{
	if (slot->length - at < sizeof(*header))
		return 0;
	memcpy(header, slot->data + at, sizeof(*header));
	return header->length <= slot->length - at - sizeof(*header) ? sizeof(*header) + header->length : 0;
}

static bool same_digest(struct digest a, struct digest b)
{
	return memcmp(a.hex, b.hex, sizeof(a.hex)) == 0;
}

bool cache_load(const struct cache_entry *entry, struct buffer *value)
{
	struct digest key = digest_of(entry->key.data, entry->key.length);
	scoped_mem char *name = slot_name(entry, &key);
	scoped_buffer struct buffer slot = { 0 };
	struct header header;

	read_slot(entry, name, &slot);
	for (size_t at = 0, size; (size = read_header(&slot, at, &header)); at += size) {
		const char *bytes = slot.data + at + sizeof(header);

		if (same_digest(header.key, key) &&
		    same_digest(header.value, digest_of(bytes, header.length))) {
			buffer_add(value, bytes, header.length);
			return true;
		}
	}
	return false;
}

void cache_store(const struct cache_entry *entry, const void *value, size_t length)
{
	struct digest key = digest_of(entry->key.data, entry->key.length);
	scoped_mem char *name = slot_name(entry, &key);
	/* Two writers may share this name. The worst they publish is a torn file, which reads as a miss. */
	scoped_mem char *temporary = xformat("%s.new", name);
	scoped_buffer struct buffer old = { 0 }, new = { 0 };
	struct header header;

	if (length > CACHE_MAX_BYTES)
		return;
	memset(&header, 0, sizeof(header));
	header.key = key;
	header.value = digest_of(value, length);
	header.length = (uint32_t)length;
	buffer_add(&new, &header, sizeof(header));
	buffer_add(&new, value, length);
	read_slot(entry, name, &old);
	for (size_t at = 0, size; (size = read_header(&old, at, &header)) && at + size <= MAX_KEPT_BYTES;
	     at += size)
		buffer_add(&new, old.data + at, size);
	replace_file(entry->dir_fd, name, temporary, 0600, new.data, new.length);
}
