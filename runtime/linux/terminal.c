#include "linux/terminal.h"

#include <linux/magic.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"

static int open_master(int root_fd, struct error *err)
{
	scoped_fd int pts_fd = open_in_root(root_fd, "/dev/pts", O_PATH | O_DIRECTORY);

	if (!is_on_filesystem(pts_fd, DEVPTS_SUPER_MAGIC))
		return fail(err, "a terminal needs a devpts mount on /dev/pts");
	/* Nothing can be made in a devpts, so with no mount crossed this is the real ptmx. */
	int fd = open_resolved(pts_fd, "ptmx", O_RDWR | O_NOCTTY, RESOLVE_NO_XDEV | RESOLVE_NO_SYMLINKS);

	return fd < 0 ? fail_errno(err, "open /dev/pts/ptmx") : fd;
}

int terminal_create(int root_fd, struct console_size size, struct error *err)
{
	scoped_fd int master_fd = open_master(root_fd, err);
	struct winsize window = { .ws_row = (unsigned short)size.height,
				  .ws_col = (unsigned short)size.width };

	if (master_fd < 0)
		return -1;
	if (ioctl(master_fd, TIOCSPTLCK, &(int){ 0 }) < 0 ||
	    (size.height && size.width && ioctl(master_fd, TIOCSWINSZ, &window) < 0))
		return fail_errno(err, "set up the terminal");

	/* By fd, never by name (CVE-2025-52565). */
	scoped_fd int fd = ioctl(master_fd, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || ioctl(fd, TIOCSCTTY, 0) < 0 || dup2(fd, 0) < 0 || dup2(fd, 1) < 0 || dup2(fd, 2) < 0)
		return fail_errno(err, "attach the terminal");
	return take_fd(&master_fd);
}

int terminal_make_console(int root_fd, struct error *err)
{
	scoped_fd int target_fd = rootfs_make_path(root_fd, "/dev/console", PATH_FILE, err);

	if (target_fd < 0)
		return -1;
	if (is_on_filesystem(target_fd, PROC_SUPER_MAGIC))
		return fail(err, "/dev/console leads inside /proc");
	return mount_bind(STDIN_FILENO, target_fd, err) < 0 ? fail_while(err, "bind /dev/console") : 0;
}

int terminal_open_raw(int model_fd, struct error *err)
{
	scoped_fd int fd = open("/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC);
	struct termios modes;
	struct winsize size;

	if (fd < 0 || ioctl(fd, TIOCSPTLCK, &(int){ 0 }) < 0 || tcgetattr(fd, &modes) < 0)
		return fail_errno(err, "open a terminal");
	cfmakeraw(&modes);
	/* But for the carriage returns, which the terminal behind it leaves to this one. */
	modes.c_oflag |= OPOST;
	if (tcsetattr(fd, TCSANOW, &modes) < 0 || ioctl(model_fd, TIOCGWINSZ, &size) < 0 ||
	    ioctl(fd, TIOCSWINSZ, &size) < 0)
		return fail_errno(err, "set up a terminal");
	return take_fd(&fd);
}

int terminal_send(int socket_fd, int master_fd, struct error *err)
{
	const char name[] = "/dev/pts/ptmx";

	/* No reply comes: the engine accepts only after we have exited. */
	if (send_with_fd(socket_fd, name, strlen(name), master_fd) < 0)
		return fail_errno(err, "send the terminal to the console socket");
	return 0;
}
