/* Files from the source tree that are compiled in, so that the program needs no installing. */
#pragma once

/* The file's text, by its path in the source tree; NULL for any other path. */
const char *embedded_file(const char *path);
