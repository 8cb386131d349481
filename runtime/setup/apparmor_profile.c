/* No engine, but set up like one: the profile that lets an ordinary user's maisbx keep a user namespace's
 * capabilities. Ubuntu gives its own container runtimes the same. */
#include "setup/engine.h"

#define HEADING "# Written by `maisbx setup apparmor`. Rules of your own go in local/maisbx.\n"

static int check_is_ours(const struct edit *edit, struct error *err)
{
	if (*edit->text && !after_prefix(edit->text, HEADING))
		return fail(err, "it is not the profile that maisbx writes: move it away first");
	return 0;
}

static int add_profile(struct edit *edit, struct error *err)
{
	if (check_is_ours(edit, err) < 0)
		return -1;
	/* AppArmor would take these for a pattern, or for the end of the path. */
	if (strpbrk(edit->program, "*?[]{}^\"\\\n"))
		return fail(err, "AppArmor cannot name %s: install maisbx at a plainer path", edit->program);
	edit->text = arena_format(edit->arena,
				  HEADING "abi <abi/4.0>,\n"
					  "\n"
					  "profile maisbx \"%s\" flags=(unconfined) {\n"
					  "  userns,\n"
					  "  include if exists <local/maisbx>\n"
					  "}\n",
				  edit->program);
	return 0;
}

static int remove_profile(struct edit *edit, struct error *err)
{
	if (check_is_ours(edit, err) < 0)
		return -1;
	edit->text = "";
	return 0;
}

const struct engine apparmor_engine = {
	.name = "apparmor",
	.file = "apparmor.d/maisbx",
	.empty = "",
	.add = add_profile,
	.remove = remove_profile,
	.reload = "reload apparmor",
	.usage = "maisbx sandbox, as an ordinary user",
	.needs_root = true,
	.starts_no_containers = true,
};
