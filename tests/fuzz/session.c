#include <assert.h>
#include <unistd.h>

#include "session/events.h"
#include "session/parcel.h"
#include "session/reply.h"
#include "targets.h"

/* A name that passes cannot leave its directory. */
static void parcels(struct arena *arena, const char *text, size_t length)
{
	struct parcel *parcel = arena_alloc(arena, sizeof(*parcel));
	size_t kept = length < PARCEL_DATA_BYTES ? length : PARCEL_DATA_BYTES;

	parcel->kind = (uint32_t)length % (PARCEL_FAILED + 2);
	memcpy(parcel->data, text, kept);
	if (parcel_check(parcel, offsetof(struct parcel, data) + length, &(struct error){ 0 }) < 0)
		return;
	assert(parcel->length == length && strlen(parcel->data) <= length);
	if (parcel->kind <= PARCEL_LEFT_OUT)
		assert(!is_empty(parcel->data) && !strchr(parcel->data, '/') && !same(parcel->data, ".."));
}

static void replies(struct arena *arena, const char *text, size_t length)
{
	struct strings secrets = strings_from(arena, (const char *[]){ "open-sesame", NULL });
	struct json *result = json_new(arena, JSON_OBJECT);
	scoped_buffer struct buffer printed = { 0 };
	struct reply reply = { 0 };

	reply_parse(arena, text, length, &secrets, &reply, &(struct error){ 0 });
	reply_describe(&reply, result);
	json_for_each(forms, json_get(result, "results"))
		assert(forms->kind == JSON_OBJECT);
	json_print(result, JSON_ONE_LINE, &printed);
	assert(!strstr(printed.data, secrets.items[0]));
}

/* Any bytes come back from their event. */
static void events(struct arena *arena, const char *text, size_t length)
{
	scoped_buffer struct buffer line = { 0 };
	scoped_buffer struct buffer bytes = { 0 };
	struct json *event;
	struct error err;

	event_frame(STDERR_FILENO, text, length, &line);
	assert(json_parse(arena, line.data, line.length, &event, &err) == 0);
	assert(event_unframe(event, &bytes) == STDERR_FILENO);
	assert(bytes.length == length && (length == 0 || memcmp(bytes.data, text, length) == 0));
	if (json_parse(arena, text, length, &event, &err) == 0)
		event_unframe(event, &bytes);
}

// clang-format off
FUZZ_TARGETS(
	{ "parcels", parcels, "a../b" },
	{ "cell_replies", replies,
	  JSON({"exit_code": 1, "results": [{"text/plain": "open-sesame", "application/json": {"open-sesame": [1]}}],
		"error": {"name": "E", "value": "open-\\u0073esame", "traceback": ""}}) },
	{ "events", events, JSON({"event": "stdout", "base64": "aGkK"}) }
);
// clang-format on
