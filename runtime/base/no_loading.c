/*
 * A static libcrypto names three functions that load shared libraries. The linker sends them here, so that
 * no path of the program can load a container's code. configure.ac lists the same names.
 */
#include <netdb.h>
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__wrap_dlopen(const char *path, int flags);
int __wrap_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
		       struct addrinfo **found);
struct hostent *__wrap_gethostbyname(const char *host);

void *__wrap_dlopen(const char *path, int flags)
{
	return NULL;
}

int __wrap_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
		       struct addrinfo **found)
{
	return EAI_FAIL;
}

struct hostent *__wrap_gethostbyname(const char *host)
{
	return NULL;
}
// NOLINTEND(bugprone-reserved-identifier)
