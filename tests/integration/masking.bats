#!/usr/bin/env bats
# A secret is masked however real programs spell it.
# shellcheck disable=SC2016,SC1003

load ../lib/helpers

# Each has "quince" after something that programs escape.
SECRETS=('pass\wordquince' "it's a \"quince\" \$5 \`x\` <&>!" $'first line of a long text, which Node and pprint will wrap\n+/second\tquince\n  third, to go past their width'
	'ü€😀quince%25' '"\quince\' $'\e\x7f\xc2\xa0quince')

# masks COUNT COMMAND...: the command prints $DB_PASSWORD that often.
masks() {
	for secret in "${SECRETS[@]}"; do
		run -0 maisbx sandbox --env "DB_PASSWORD=$secret" -- "${@:2}"
		output_lacks quince
		expect "$secret: $(grep -ao REDACTED <<<"$output" | wc -l)" "$secret: $1"
	done
}

@test "a secret is masked in Python's repr, in JSON and in a URL" {
	masks 12 python3 -c '
import json, os, pprint, shlex, urllib.parse as url
text, raw = os.environ["DB_PASSWORD"], os.environb[b"DB_PASSWORD"]
print(dict(os.environ), raw, ascii(text), shlex.quote(text), sep="\n")
print(json.dumps(text), json.dumps(text, ensure_ascii=False), json.dumps(json.dumps(text)), json.dumps(repr(text)), sep="\n")
print(url.quote(raw), url.quote(raw, safe=""), url.urlencode({"password": raw}), sep="\n")
pprint.pprint({"password": text})'
}

@test "a secret is masked as Node prints it" {
	masks 6 node -e '
const text = process.env.DB_PASSWORD;
console.log(process.env);
console.dir({ text }, { colors: true });
console.log(JSON.stringify(text), encodeURIComponent(text), encodeURI(text), `${new URLSearchParams({ text })}`);'
}

@test "a secret is masked as the shells print it" {
	masks 7 bash -c 'set | cat; export -p; declare -p DB_PASSWORD; printf "%q\n" "$DB_PASSWORD"; echo "${DB_PASSWORD@Q}"
		LC_ALL=C printf "%q\n" "$DB_PASSWORD"; set -x; : "$DB_PASSWORD" "the end"'
	masks 2 dash -c 'set; export -p'
}

@test "a secret is masked without its last newline, and a URL's password when it is decoded" {
	run -0 maisbx sandbox --env $'API_TOKEN=plum-quince\n' --env DATABASE_URL=db://me:quince%40home@host -- python3 -c '
import os, urllib.parse as url
print([os.environ["API_TOKEN"].strip(), url.unquote(url.urlsplit(os.environ["DATABASE_URL"]).password)])'
	output_is "['[REDACTED]', '[REDACTED]']"
}

@test "a quoted secret in an argument is masked in the audit log" {
	run -0 maisbx sandbox --env 'DB_PASSWORD=pass\word/quince' -- true '{"password": "pass\\word\/quince"}' 'x://me:pass%5cword%2Fquince@db'
	expect "$(records '.command | values')" '["true","{\"password\": \"[REDACTED]\"}","x://me:[REDACTED]@db"]'
	run -1 grep -r quince "$AUDIT"
}
