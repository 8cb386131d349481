/* Files from the source tree that are compiled in, so that the program needs no installing. */
#pragma once

/* The file's text, by its path in the source tree; NULL for any other path. */
const char *embedded_file(const char *path);

/* Defines `embedded_SYMBOL`, the file's text. */
#define EMBED(symbol, path) \
	__asm__(".pushsection .rodata\nembedded_" #symbol ": .incbin \"" SOURCE_DIR "/" path "\"\n" \
		".byte 0\n.popsection"); \
	extern const char embedded_##symbol[] __attribute__((visibility("hidden")));
