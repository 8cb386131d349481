/*
 * A file or a tree, as `put` and `get` send it between the host and a process in the session. Each parcel is
 * one packet. The host trusts none that it receives.
 *
 *   entry = FILE BYTES... END | DIRECTORY entry... END | LINK | LEFT_OUT
 */
#pragma once

#include "base/digest.h"
#include "base/number.h"
#include "base/text.h"

#define PARCEL_DATA_BYTES (64 * KIB)
#define MAX_TREE_DEPTH 128

enum parcel_kind {
	PARCEL_FILE = 1,  /* `data` is its name, and `value` its mode */
	PARCEL_DIRECTORY, /* the same */
	PARCEL_LINK,	  /* `data` is its name, a NUL and its target */
	PARCEL_LEFT_OUT,  /* `data` is its name, a NUL and the reason */
	PARCEL_BYTES,
	PARCEL_END,
	PARCEL_FAILED, /* either way, at any point: `data` is the message, and `value` the errno */
};

struct parcel {
	uint32_t kind, value;
	char data[PARCEL_DATA_BYTES + 2]; /* two NULs follow what was sent */
	size_t length;
};

/* One end. It also counts what passes. */
struct wire {
	struct arena *arena;
	int fd, interrupt_fd;
	bool is_on_host;
	uint64_t files, bytes;
	struct digester *digester; /* of the bytes, unless it is NULL */
	struct strings left_out;   /* each a path, and the reason */
	bool has_failed;	   /* the error is the wire's, and no file's */
	struct parcel last;	   /* to be received */
};

int parcel_send(struct wire *wire, enum parcel_kind kind, uint32_t value, const void *data, size_t length,
		struct error *err);
/* Into `wire->last`. PARCEL_FAILED comes back as the sender's error. */
int parcel_receive(struct wire *wire, struct error *err);
/* The part of that which checks a packet of `size` bytes. */
int parcel_check(struct parcel *parcel, size_t size, struct error *err);
void parcel_send_error(struct wire *wire, const struct error *cause);

void wire_count(struct wire *wire, const void *bytes, size_t length);
void wire_leave_out(struct wire *wire, const char *path, const char *reason);
/* Fails if we are interrupted first. */
int wire_await(struct wire *wire, int fd, short events, uint64_t deadline, struct error *err);
