/* What the steps of init share. init.c has their order. */
#pragma once

#include "launch/launch.h"
#include "root/mounts.h"

struct init {
	struct launch *launch;
	struct container *container;
	struct spec *spec;
	int proc_fd;
	struct mounter mounter;
	bool may_proceed, groups_are_fixed;
	const char *program;
};

int init_enter_namespaces(struct init *init, struct error *err);
int init_mount_filesystems(struct init *init, struct error *err);
int init_switch_root(struct init *init, struct error *err);
