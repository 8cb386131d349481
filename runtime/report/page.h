/* The report as one HTML file: the template from page/, with the summary, the latest runs and their code in
 * it. */
#pragma once

#include "report/summary.h"

#define PAGE_TEMPLATE_IN_TREE "runtime/report/maisbx-report.html"

int page_write(const char *template, struct json *summary, const struct latest *latest, int dir_fd,
	       struct buffer *page, struct error *err);
