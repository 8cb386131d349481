/* `image pull`, `image list` and `image remove`. */
#include "image/image.h"

#include <stdio.h>

#include "cli/project.h"

struct values {
	bool as_json, skips_tls;
};

static int set_opposite(const struct option_value *value, struct error *err)
{
	if (set_switch(value, err) < 0)
		return -1;
	*(bool *)value->slot ^= true;
	return 0;
}

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option pull_options[] = {
	{ "tls-verify", NULL, NULL, set_opposite, AT(skips_tls), "with =false, take HTTP or any certificate" },
	{ "json", NULL, NULL, set_switch, AT(as_json), "print one JSON object" },
	{ 0 },
};
static const struct option list_options[] = {
	{ "json", NULL, NULL, set_switch, AT(as_json), "print a JSON array" },
	{ 0 },
};
// clang-format on

static struct json *image_to_json(struct arena *arena, const struct image *image)
{
	struct json *node = json_new(arena, JSON_OBJECT);

	json_add_string(node, "ref", image->ref);
	json_add_string(node, "digest", image->digest);
	json_add_unsigned(node, "bytes", image->bytes);
	json_add_string(node, "pulled", image->pulled);
	return node;
}

static int pull(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	struct image image;

	if (image_pull(call->arena, id_operand(call), !values->skips_tls, &image, err) < 0)
		return fail_while(err, "pull %s", id_operand(call));
	if (values->as_json)
		return print_json(image_to_json(call->arena, &image), JSON_ONE_LINE, err);
	puts(image.digest);
	return 0;
}

static void print_table(struct images images)
{
	int width = (int)strlen("REF");

	for_each(image, images)
		width = (int)strlen(image->ref) > width ? (int)strlen(image->ref) : width;
	printf("%-*s  %-19s  %-10s  %s\n", width, "REF", "DIGEST", "PULLED", "SIZE");
	for_each(image, images)
		printf("%-*s  %.19s  %.10s  %.1f MiB\n", width, image->ref, image->digest, image->pulled,
		       (double)image->bytes / (double)MIB);
}

static int list(const struct invocation *call, struct error *err)
{
	struct json *node = json_new(call->arena, JSON_ARRAY);
	struct images images = { 0 };

	if (image_list(call->arena, &images, err) < 0)
		return -1;
	if (!((const struct values *)call->values)->as_json) {
		print_table(images);
		return 0;
	}
	for_each(image, images)
		json_attach(node, NULL, image_to_json(call->arena, image));
	return print_json(node, JSON_ONE_LINE, err);
}

static int remove_image(const struct invocation *call, struct error *err)
{
	return image_remove(call->arena, id_operand(call), err) < 0
		       ? fail_while(err, "remove %s", id_operand(call))
		       : 0;
}

#define TAKES_REF .operands = "REF", .least_operands = 1, .most_operands = 1

const struct command image_pull_command = {
	.name = "image pull",
	TAKES_REF,
	.summary = "Fetch and unpack an OCI image, for --image",
	WITH_OPTIONS(pull_options, struct values),
	.run = pull,
	.report = report_own_failure,
};

const struct command image_list_command = {
	.name = "image list",
	.summary = "List the images that are here",
	WITH_OPTIONS(list_options, struct values),
	.run = list,
	.report = report_own_failure,
};

const struct command image_remove_command = {
	.name = "image remove",
	TAKES_REF,
	.summary = "Remove an image",
	.run = remove_image,
	.report = report_own_failure,
};
