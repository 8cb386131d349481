#include "tools/terms.h"

#include "base/embedded.h"
#include "base/text.h"
#include "base/yaml.h"

EMBED(terms, "hooks/scan/rules/terms.yaml")

static int expand(const struct json *terms, const char *text, struct buffer *out, struct error *err)
{
	for (const char *at; (at = strstr(text, "{{"));) {
		const char *name = text_before(terms->arena, at + strlen("{{"), "}"),
			   *term = json_get_string(terms, name);

		if (!term)
			return fail(err, "a rule uses the term %s, which is not defined", name);
		buffer_add(out, text, (size_t)(at - text));
		buffer_add_text(out, "(?:");
		/* A new line would leave the rule's block of YAML. */
		if (expand(terms, join(terms->arena, split(terms->arena, term, "\n"), " "), out, err) < 0)
			return -1;
		buffer_add_text(out, ")");
		text = at + strlen("{{}}") + strlen(name);
	}
	buffer_add_text(out, text);
	return 0;
}

int terms_expand(struct arena *arena, const char **rules, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };
	struct json *terms;

	if (yaml_parse(arena, embedded_terms, strlen(embedded_terms), &terms, err) < 0 ||
	    expand(terms, *rules, &text, err) < 0)
		return -1;
	*rules = arena_copy(arena, text.data, text.length);
	return 0;
}
