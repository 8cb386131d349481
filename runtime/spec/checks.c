#include "spec/checks.h"

#include "base/text.h"

bool is_env_entry(const char *text)
{
	return text[0] != '=' && strchr(text, '=');
}

int check_absolute_path(const struct json *node, void *value, struct error *err)
{
	return node->text[0] == '/' ? 0 : json_fail(node, err, "\"%s\" is not an absolute path", node->text);
}

int check_env_entry(const struct json *node, void *value, struct error *err)
{
	/* The text is not quoted back: it may be a secret. */
	return is_env_entry(node->text) ? 0 : json_fail(node, err, "expected NAME=VALUE");
}

int check_id_set(const struct json *node, void *value, struct error *err)
{
	if (node->length > 0 && !parse_id_set(node->text, &(struct id_set){ 0 }))
		return json_fail(node, err, "\"%s\" is not a list such as \"0-3,7\"", node->text);
	return 0;
}
