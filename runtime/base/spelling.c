#include "base/spelling.h"

#include <ctype.h>

#include "base/text.h"

/* More than any program puts between two bytes of a text. It bounds what a stream must hold back. */
#define MAX_PADDING 128

/* As in 'it'\''s', and in a backslash that was doubled. A terminal puts a CR before each newline. */
#define QUOTING "\\'\"\r"
/* Node, pprint and YAML go on with a long text on an indented line. */
#define WRAPPING QUOTING "`+ \n"

struct reading {
	const unsigned char *wanted, *at, *end;
	bool needs_more;
};

/* Zero past the end, which no spelling holds. */
static unsigned char peek(struct reading *r, size_t offset)
{
	if (offset < (size_t)(r->end - r->at))
		return r->at[offset];
	r->needs_more = true;
	return 0;
}

static bool is_one_of(const char *bytes, unsigned char byte)
{
	return byte && strchr(bytes, byte);
}

/* Goes past `length` bytes of the text, if they stand for any `count` of the wanted ones. */
static bool take(struct reading *r, size_t length, size_t count)
{
	r->at += count > 0 ? length : 0;
	r->wanted += count;
	return count > 0;
}

/* Zero, which is never wanted, unless there are that many digits. */
static uint32_t peek_number(struct reading *r, size_t offset, size_t digits, uint32_t base)
{
	uint32_t number = 0;

	for (size_t i = 0; i < digits; i++) {
		int digit = tolower(peek(r, offset + i));
		uint32_t value = (uint32_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);

		if (!isxdigit(digit) || value >= base)
			return 0;
		number = number * base + value;
	}
	return number;
}

static bool continues_character(unsigned char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* How many bytes of UTF-8 a code point stands for. JSON writes one of four bytes in two halves. */
static size_t count_character(const unsigned char *bytes, uint32_t number)
{
	size_t length = *bytes < 0xc0 ? 1 : *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
	uint32_t point = length == 1 ? *bytes : *bytes & (0x7fU >> length);

	if (number == 0)
		return 0;
	if (continues_character(bytes[0]) && continues_character(bytes[1]))
		return number == (0xdc00U | (bytes[0] & 0xfU) << 6 | (bytes[1] & 0x3fU)) ? 2 : 0;
	for (size_t i = 1; i < length; i++) {
		if (!continues_character(bytes[i]))
			return 0;
		point = point << 6 | (bytes[i] & 0x3fU);
	}
	return number == point ? length : length == 4 && number == 0xd7c0 + (point >> 10) ? 2 : 0;
}

static bool take_byte_or_character(struct reading *r, size_t length, uint32_t number)
{
	return take(r, length, number == *r->wanted ? 1 : count_character(r->wanted, number));
}

static bool take_escape(struct reading *r)
{
	static const char controls[256] = {
		['a'] = '\a', ['b'] = '\b', ['e'] = '\033', ['E'] = '\033', ['f'] = '\f',
		['n'] = '\n', ['r'] = '\r', ['t'] = '\t',   ['v'] = '\v'
	};
	unsigned char letter = peek(r, 1);

	if (letter == 'x')
		return take_byte_or_character(r, 4, peek_number(r, 2, 2, 16));
	if (letter == 'u')
		return take(r, 6, count_character(r->wanted, peek_number(r, 2, 4, 16)));
	if (letter == 'U')
		return take(r, 10, count_character(r->wanted, peek_number(r, 2, 8, 16)));
	if (isdigit(letter))
		return take(r, 4, peek_number(r, 1, 3, 8) == *r->wanted);
	/* Of two backslashes, the second may start an escape of its own. */
	return take(r, 2, letter != '\\' && (isalpha(letter) ? controls[letter] : letter) == *r->wanted);
}

static bool take_itself(struct reading *r)
{
	return take(r, 1, peek(r, 0) == *r->wanted);
}

static bool read_plain(struct reading *r)
{
	while (*r->wanted && take_itself(r))
		continue;
	return !*r->wanted;
}

static bool read_percent_encoded(struct reading *r)
{
	while (*r->wanted && (take(r, 3, peek(r, 0) == '%' && peek_number(r, 1, 2, 16) == *r->wanted) ||
			      take(r, 1, peek(r, 0) == '+' && *r->wanted == ' ') || take_itself(r)))
		continue;
	return !*r->wanted;
}

/* On a terminal, Node colours each line of a text by itself. */
static size_t count_colour(struct reading *r)
{
	return peek(r, 0) == '\033' && peek(r, 1) == '[' && isdigit(peek(r, 2)) && isdigit(peek(r, 3)) &&
			       peek(r, 4) == 'm'
		       ? 5
		       : 0;
}

static bool take_quoted(struct reading *r)
{
	if (!isalnum(*r->wanted) && peek(r, 0) == '\\' && take_escape(r))
		return true;
	/* `echo $TEXT` turns each newline into a space. */
	return take_itself(r) || take(r, 1, peek(r, 0) == ' ' && isspace(*r->wanted));
}

/* Quoting only ever adds to a text, and only beside what is not a letter or a digit. */
static bool read_quoted(struct reading *r)
{
	const unsigned char *first = r->wanted, *taken = r->at;
	bool may_wrap = false;

	while (*r->wanted) {
		unsigned char byte = *r->wanted;

		if (take_quoted(r)) {
			may_wrap = isspace(byte) || (may_wrap && !isalnum(byte));
			taken = r->at;
			continue;
		}
		if (r->wanted == first || (isalnum(byte) && isalnum(r->wanted[-1])) ||
		    r->at - taken > MAX_PADDING)
			return false;
		size_t padding = is_one_of(may_wrap ? WRAPPING : QUOTING, peek(r, 0)) ? 1 : count_colour(r);

		if (padding == 0)
			return false;
		r->at += padding;
	}
	/* Half of a doubled backslash, left behind, would escape the closing quote. */
	for (const unsigned char *last = r->wanted; last > first && *--last == '\\' && peek(r, 0) == '\\';)
		r->at++;
	return true;
}

struct spelled find_spelling(const char *wanted, const char *text, size_t length)
{
	static bool (*const readers[])(struct reading * r) = { read_plain, read_quoted,
							       read_percent_encoded };
	const unsigned char *start = (const unsigned char *)text;
	struct spelled found = { 0 };

	for_each_row(read, readers) {
		struct reading r = { (const unsigned char *)wanted, start, start + length };

		if ((*read)(&r) && (size_t)(r.at - start) > found.length)
			found.length = (size_t)(r.at - start);
		found.needs_more |= r.needs_more;
	}
	return found;
}
