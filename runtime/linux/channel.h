/* Named messages between maisbx (the parent) and a process that it is putting in a container (the child). */
#pragma once

#include "base/number.h"

enum message_kind {
	MSG_PLACED = 1,	     /* parent: systemd has moved you into your cgroup */
	MSG_NEED_ID_MAPS,    /* child:  my user namespace exists */
	MSG_ID_MAPS_WRITTEN, /* parent: you may become its root */
	MSG_BORN,	     /* child:  the pidfd of my sibling, who takes over from me, is attached */
	MSG_ADOPTED,	     /* parent: to the sibling: I know you now */
	MSG_NEED_LINKS,	     /* child:  my network namespace exists: move linux.netDevices into it */
	MSG_LINKS_MOVED,     /* parent: they are there */
	MSG_NEED_SOURCE,     /* child:  open the source of mount number `value` for me */
	MSG_SOURCE,	     /* parent: its fd is attached */
	MSG_NEED_ID_MAPPING, /* child:  id-map the attached copy of mount number `value` */
	MSG_ID_MAPPED,	     /* parent: it is done */
	MSG_MOUNTED,	     /* child:  my root is attached: run the hooks and the scan */
	MSG_HOOKS_DONE,	     /* parent, then child, if there are createContainer hooks: mine have run */
	MSG_PROCEED,	     /* parent: go on; `value` has the PROCEED_ flags */
	MSG_TERMINAL,	     /* child:  the master side of my terminal is attached */
	MSG_ROOT_BUILT,	     /* child:  put the attached copy of my root in the host's mount namespace */
	MSG_ROOT_PLACED,     /* parent: it is there, and that namespace is attached */
	MSG_LISTENER,	     /* child:  `value` is my seccomp listener, attached if my filter allows that */
	MSG_LISTENER_SENT,   /* parent: the agent has it */
	MSG_READY,	     /* child:  I am confined, and have found my program */
	MSG_COMMITTED,	     /* parent: you are recorded, and may outlive me */
	MSG_EXITED,	     /* reaper: `value` is the program's wait status */
	MSG_FAILED,	     /* child, at any point: see `error` */
	MSG_CLOSED,	     /* never sent: the other side has gone */
	/* A process of an earlier release may still speak, so newer kinds come last. */
	MSG_SCRATCH, /* child:  scratch place number `value` is mounted, and attached */
};

enum {
	PROCEED_DEMOTED = 1,
	PROCEED_HELD = 2, /* the porter is to judge your own execve too */
};

/* The `value` of MSG_NEED_SOURCE for the root filesystem. */
#define SOURCE_OF_ROOT (-1)
#define SOURCE_OF_STORE (-2)

struct message {
	uint32_t kind;
	int32_t value;
	struct error error;
};

int channel_open(int *parent_end, int *child_end, struct error *err);
/* `fd` is attached unless it is -1. */
int channel_send(int channel, enum message_kind kind, int32_t value, int fd, struct error *err);
#define channel_say(channel, kind, err) channel_send(channel, kind, 0, -1, err)
void channel_send_error(int channel, const struct error *err);

/* MSG_FAILED comes back as the sender's error. With a NULL `fd` this is read(), so a FIFO works too. */
int channel_receive(int channel, struct message *message, int *fd, struct error *err);
/* Fails for any other kind. `value` and `fd` may be NULL. */
int channel_expect(int channel, enum message_kind kind, int32_t *value, int *fd, struct error *err);

/* For a helper process that takes errands at a non-blocking datagram socket. This waits a while for room. */
int channel_send_errand(int socket_fd, const void *data, size_t length, int fd);
/* Sends one byte with a channel attached, and waits for the answer there. A helper that has gone is no error.
 */
int channel_ask(int socket_fd, char errand, const char *helper, struct error *err);
