/* What `doctor` looks at. Where it can, a check tries the thing itself, and leaves nothing behind. */
#pragma once

#include "container/settings.h"

enum health {
	HEALTH_OK,
	HEALTH_WARNING, /* some feature is unavailable */
	HEALTH_PROBLEM	/* sandboxes cannot run */
};

struct diagnosis {
	const char *check;
	enum health health;
	const char *detail, *fix;
};

struct checkup {
	struct arena *arena;
	struct settings settings;
	struct LIST(struct diagnosis) diagnoses;
};

/* `fix` is NULL when all is well. */
void diagnose(struct checkup *up, const char *check, enum health health, const char *fix, const char *format,
	      ...) printf_like(5);
#define all_is_well(up, check, ...) diagnose(up, check, HEALTH_OK, NULL, __VA_ARGS__)

/* The kernel, cgroups, user namespaces and security modules. */
void check_host(struct checkup *up);
/* The policy, directories, scanners and engines. */
void check_installation(struct checkup *up);
