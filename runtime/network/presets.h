/* `--allow pip` and `--allow npm`. The clients themselves say where they fetch from, so mirrors work. */
#pragma once

#include "network/protocol.h"

/* Where a host with `venv` but no pip keeps the one that it gives to new virtualenvs. */
#define PIP_WHEELS "/usr/share/python-wheels/pip-*.whl"

/* Adds the client's hosts to the plan, and the variables that send the container's client to them. */
int egress_add_preset(struct arena *arena, const char *name, struct egress_plan *plan, struct error *err);
