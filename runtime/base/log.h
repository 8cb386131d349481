/* runc's log: one line an entry, as text or JSON, in the --log file or else on stderr. */
#pragma once

#include "base/memory.h"

int log_open(const char *path, bool as_json, bool debug, struct error *err);
/* For a process that is about to close every fd. */
void log_close(void);

/* Always on stderr, and in the file too: engines read one or the other. */
void log_error(const char *text);
/* Only in the file or with --debug, since stderr belongs to the container. */
void log_warning(const char *format, ...) printf_like(1);
void log_debug(const char *format, ...) printf_like(1);
/* For a person: on stderr, whatever the log's settings. */
void tell_user(const char *format, ...) printf_like(1);
