#pragma once

#include <signal.h>

#include "base/memory.h"

/* A number, or a name in any case with or without "SIG". */
bool parse_signal(const char *text, int *signal);
const char *signal_name(struct arena *arena, int signal);
/* Default dispositions and an empty mask. Ignored and blocked signals would outlive an exec. */
void reset_signals(void);
/* Every one, which is also the set that it returns. */
sigset_t block_signals(void);
/* Blocks every signal and returns a signalfd that receives them. */
int capture_signals(struct error *err);

/* An fd that is readable while SIGHUP, SIGINT or SIGTERM is blocked and waiting. */
int watch_interrupts(void);
/* Fails, naming the signal, if one of those is waiting. */
int check_interrupts(struct error *err);
/* Lets a waiting one end this process. */
void yield_to_interrupts(void);

/* How a process ended: one of the two is set, or neither when that could not be learned. */
struct exit_status {
	int code, signal; /* -1 when not set */
};

#define EXIT_UNKNOWN ((struct exit_status){ -1, -1 })

struct exit_status exit_status_from_wait(int wait_status);
/* As a shell reports it: the code, or 128 plus the signal. -1 when unknown. */
int shell_status(struct exit_status status);
