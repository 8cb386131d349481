/* Removing a tree that someone else shaped: it may be of any depth, with directories that are closed to us.
 */
#pragma once

/* As remove_tree(). What is removed must be ours, or we must be root. Sets errno. */
int purge(int dir_fd, const char *name);
