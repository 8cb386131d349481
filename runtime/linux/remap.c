#include "linux/remap.h"

#include <link.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "base/fd.h"
#include "linux/process_stat.h"

struct pages {
	void *start;
	size_t length;
};

static uintptr_t page_floor(uintptr_t address)
{
	return address - address % (uintptr_t)getpagesize();
}

static struct pages pages_between(uintptr_t start, uintptr_t end)
{
	return (struct pages){ (void *)page_floor(start), page_floor(end) - page_floor(start) };
}

/* These have been written since they were loaded, so they move to memory that has no file. */
__attribute__((no_sanitize("address"))) static int detach_pages(struct pages pages)
{
	/* Not memcpy(), which a sanitizer would stop at the gaps between our variables. */
	const volatile long *old = pages.start;
	long *copy = mmap(NULL, pages.length, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (copy == MAP_FAILED)
		return -1;
	for (size_t i = 0; i < pages.length / sizeof(long); i++)
		copy[i] = old[i];
	if (mremap(copy, pages.length, pages.length, MREMAP_MAYMOVE | MREMAP_FIXED, pages.start) ==
	    MAP_FAILED)
		return -1;
	return 0;
}

static int move_segment(const ElfW(Phdr) * segment, uintptr_t base, int fd)
{
	uintptr_t start = base + segment->p_vaddr;
	struct pages pages = pages_between(start, start + segment->p_filesz + (uintptr_t)getpagesize() - 1);

	if (segment->p_flags & PF_W)
		return detach_pages(pages);
	if (mmap(pages.start, pages.length, PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0),
		 MAP_PRIVATE | MAP_FIXED, fd, (off_t)page_floor(segment->p_offset)) == MAP_FAILED)
		return -1;
	return 0;
}

/* The copy is writable throughout, so what was read-only after relocation must be made so again. */
static int protect_segment(const ElfW(Phdr) * segment, uintptr_t base)
{
	uintptr_t start = base + segment->p_vaddr;
	struct pages pages = pages_between(start, start + segment->p_memsz);

	return mprotect(pages.start, pages.length, PROT_READ);
}

/* The first object is the program, and any result but 0 ends the walk there. */
static int move_segments(struct dl_phdr_info *program, size_t size, void *fd)
{
	const ElfW(Phdr) *first = program->dlpi_phdr, *end = first + program->dlpi_phnum;

	for (const ElfW(Phdr) *segment = first; segment < end; segment++)
		if (segment->p_type == PT_LOAD && move_segment(segment, program->dlpi_addr, *(int *)fd) < 0)
			return -1;
	for (const ElfW(Phdr) *segment = first; segment < end; segment++)
		if (segment->p_type == PT_GNU_RELRO && protect_segment(segment, program->dlpi_addr) < 0)
			return -1;
	return 1;
}

int remap_program(int image_fd)
{
	scoped_mem char *path = xformat("/proc/self/fd/%d", image_fd);
	scoped_fd int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct prctl_mm_map layout;

	if (fd < 0 || dl_iterate_phdr(move_segments, &fd) < 0 || process_own_layout(&layout) < 0)
		return -1;
	/* The kernel refuses this while any page of the old file is mapped. It sets the layout too. */
	layout.exe_fd = (unsigned)fd;
	return prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof(layout), 0);
}
