/* Copies of records, or their receipts, for the machine's syslog daemon. */
#pragma once

#include "audit/log.h"

/* Sends what the log's policy asks for. A daemon that is away or stuck causes only a warning. */
void syslog_record(const struct audit_log *log, const struct sealed *record);
