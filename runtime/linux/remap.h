/* Changing the file that a running program comes from, without starting it again. */
#pragma once

/*
 * Makes `image_fd`, which must hold the same bytes, our /proc/self/exe and the source of all our pages. Needs
 * one thread, CAP_SYS_ADMIN and a kernel that can restore checkpoints. Returns -1 if it could not.
 */
int remap_program(int image_fd);
