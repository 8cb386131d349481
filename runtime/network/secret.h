/* Reading a credential's secret, with the rights and the environment that maisbx was started with. */
#pragma once

#include "base/buffer.h"
#include "policy/network.h"

/* Leaves one line of text. An error quotes nothing that was read. */
int egress_read_secret(const struct credential *credential, struct buffer *secret, struct error *err);
