#include "audit/unsynced.h"

#include "base/fd.h"

static void *sync_record(void *context)
{
	struct unsynced *record = context;

	record->errnum = fdatasync(record->fd) < 0 ? errno : 0;
	record->was_tried = true;
	return NULL;
}

void unsynced_start(struct unsynced *record)
{
	if (record->receipt.log)
		meanwhile_start(&record->job, sync_record, record);
}

int unsynced_finish(struct unsynced *record, struct receipt *receipt, struct error *err)
{
	const struct receipt written = record->receipt;

	if (!written.log)
		return 0;
	meanwhile_await(&record->job);
	if (!record->was_tried)
		sync_record(record);
	release_fd(&record->fd);
	errno = record->errnum;
	*record = (struct unsynced){ 0 };
	if (errno)
		return fail_errno(err, "audit log %s: sync a record", written.log);
	*receipt = written;
	return 0;
}
