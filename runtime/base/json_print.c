#include <yajl/yajl_gen.h>

#include "base/fd.h"
#include "base/json.h"
#include "base/text.h"
#include "base/utf8.h"

static void print_string(yajl_gen generator, const char *text, size_t length)
{
	scoped_buffer struct buffer valid = { 0 };

	add_as_utf8(&valid, text, length);
	yajl_gen_string(generator, (const unsigned char *)valid.data, valid.length);
}

static void print_node(yajl_gen generator, const struct json *node)
{
	bool is_object = node->kind == JSON_OBJECT;

	if (node->kind == JSON_STRING) {
		print_string(generator, node->text, node->length);
	} else if (node->kind == JSON_NULL) {
		yajl_gen_null(generator);
	} else if (node->text || node->length == 0) {
		/* yajl copies a number's text as it is. That also keeps it from spreading "[]" over lines. */
		const char *literal = node->text ? node->text : is_object ? "{}" : "[]";

		yajl_gen_number(generator, literal, strlen(literal));
	} else {
		(is_object ? yajl_gen_map_open : yajl_gen_array_open)(generator);
		json_for_each(child, node) {
			if (is_object)
				print_string(generator, child->key, strlen(child->key));
			print_node(generator, child);
		}
		(is_object ? yajl_gen_map_close : yajl_gen_array_close)(generator);
	}
}

static void collect(void *out, const char *text, size_t length)
{
	buffer_add(out, text, length);
}

void json_print(const struct json *node, enum json_layout layout, struct buffer *out)
{
	yajl_gen generator = yajl_gen_alloc(NULL);

	yajl_gen_config(generator, yajl_gen_print_callback, collect, out);
	yajl_gen_config(generator, yajl_gen_beautify, layout == JSON_INDENTED);
	yajl_gen_config(generator, yajl_gen_indent_string, "  ");
	print_node(generator, node);
	yajl_gen_free(generator);
	if (layout == JSON_ONE_LINE)
		buffer_add_text(out, "\n");
}

int json_write(int fd, const struct json *node, enum json_layout layout)
{
	scoped_buffer struct buffer text = { 0 };

	json_print(node, layout, &text);
	return write_all(fd, text.data, text.length);
}
