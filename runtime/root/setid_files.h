/*
 * Code that acts on a mount as root could rewrite a set-ID program that is already there. write() would clear
 * the bit, but a shared mmap() does not. So each of those programs is made read-only.
 */
#pragma once

#include "container/container.h"

/* The parent, once the mounts have their id maps. Adds to the spec's read-only paths. */
int setid_files_protect(struct container *c, struct strings *notices, struct error *err);
