# Following a page of the manual as its reader does. Load it after lib/helpers.
# shellcheck shell=bash

# blocks PAGE LANGUAGE: all of the page's blocks of code in that language.
blocks() { awk -v fence='```'"$2" '/^```/ { on = $0 == fence; next } on' "$TOP/$1"; }

# Times, IDs, hashes and the numbers of records are new in each run. An engine passes on stdout and stderr
# apart, so each command's lines are sorted, after the number of that command.
steady() {
	sed -E "s/^ *[0-9]+ [0-9-]{10}T[0-9:]{8}Z/RECORD/; s/[0-9]+ record\(s\)/RECORDS/; s/[0-9a-f]{16,}/HEX/g; s|$PWD|/srv/job|" |
		awk '/^\$ / { commands++ } { printf "%02d %s\n", commands, $0 }' | LC_ALL=C sort
}

# follow PAGE: runs its commands in turn, and they must print what it shows.
follow() {
	local line shown typed=
	shown=$(blocks "$1" console)
	while read -r -u 5 line; do
		typed+=$(echo "$line"; eval "${line#'$ '}" 2>&1 </dev/null || true)$'\n'
	done 5< <(grep '^\$ ' <<<"$shown")
	expect_in "$shown" '$ '
	diff <(steady <<<"$shown") <(printf %s "$typed" | steady)
}
