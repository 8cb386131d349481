/* The child's side of `exec`: from a new process to a program in a container that exists. */
#pragma once

#include "launch/launch.h"

int exec_main(struct launch *l, struct error *err);
