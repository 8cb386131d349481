#include "egress/keeper.h"

#include "base/fd.h"
#include "linux/channel.h"

/* Each answer has a socket of its own, so that no thread waits for another's. */
static int ask(const struct egress_report *report, struct egress_answer *answer, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };
	scoped_fd int ours = -1;
	scoped_fd int theirs = -1;

	schema_print(&egress_report_schema, report, &text);
	if (channel_open(&ours, &theirs, err) < 0)
		return -1;
	if (send_with_fd(KEEPER_FD, text.data, text.length, theirs) < 0)
		return fail_errno(err, "reach the gate's keeper");
	release_fd(&theirs);
	if (TEMP_FAILURE_RETRY(read(ours, answer, sizeof(*answer))) != sizeof(*answer))
		return fail(err, "the gate's keeper did not answer");
	return answer->is_granted ? 0 : fail(err, "%s", answer->text);
}

int keeper_record(const struct egress_report *report, struct error *err)
{
	struct egress_answer answer;

	return ask(report, &answer, err);
}

int keeper_read_secret(struct arena *arena, const char *credential, const char **secret, struct error *err)
{
	struct egress_answer answer;

	if (ask(&(struct egress_report){ .action = "secret", .credential = credential }, &answer, err) < 0)
		return -1;
	*secret = arena_format(arena, "%s", answer.text);
	return 0;
}
