#!/usr/bin/env bats
# `scan --dependencies` and `scan.dependencies`, with the real OSV-Scanner and advisories that are made up.

load ../lib/helpers

# advise ECOSYSTEM ID:PACKAGE[:CVSS VECTOR]...: each is about the versions before 2.0.0.
advise() {
	mkdir -p "$WORK/osv/$1"
	python3 - "$WORK/osv/$1/all.zip" "$@" <<-'PYTHON'
		import json, sys, zipfile
		with zipfile.ZipFile(sys.argv[1], "w") as archive:
		    for name, package, *vector in (word.split(":", 2) for word in sys.argv[3:]):
		        versions = {"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}
		        archive.writestr(name + ".json", json.dumps({
		            "id": name, "modified": "2026-01-01T00:00:00Z", "summary": "A fault",
		            "severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/" + score} for score in vector],
		            "affected": [{"package": {"ecosystem": sys.argv[2], "name": package}, "ranges": [versions]}]}))
	PYTHON
}

enter_project() {
	[[ -x $TOP/hooks/scan/scanners/bin/osv-scanner ]] || skip "install-scanners needs micromamba for OSV-Scanner"
	advise PyPI TEST-1:old:AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H TEST-2:dusty:AV:L/AC:H/PR:H/UI:R/S:U/C:L/I:N/A:N MAL-1:a-trap-with-a-long-name
	advise npm MAL-2:snare
	mkdir -p "$WORK/project/web" && cd "$WORK/project" || return
}
add_venv() { mkdir -p .venv/lib/python3.11/site-packages/a_trap_with_a_long_name-1.0.dist-info && touch .venv/pyvenv.cfg; }
scan() { maisbx scan --dependencies --database ../osv "$@"; }

@test "packages in requirements, lock files and a virtualenv are reported beside the code, with the database's age" {
	enter_project
	printf '\xef\xbb\xbfdusty==1.0\r\nolder==1.0\r\nold==1.0 # pinned\r\n -rmore.in\r\n' >requirements-dev.txt
	echo old==1.5 >more.in
	echo '{"lockfileVersion": 3, "packages": {"node_modules/snare": {"version": "1.0.0"}}}' >web/package-lock.json
	echo '[[IgnoredVulns]]
id = "MAL-2"' >web/osv-scanner.toml
	echo "$HIGH_CODE" >main.py
	add_venv
	touch -d '3 days ago 1 hour ago' ../osv/npm/all.zip
	run -123 scan --json .
	json_is '[.skipped, .database.age_days, (.findings[] | "\(.file):\(.line) \(.rule) \(.severity)")]' \
		'[[],3,".venv/lib/python3.11/site-packages:1 MAL-1 high","main.py:1 B307 medium","more.in:1 TEST-1 medium","requirements-dev.txt:1 TEST-2 low","requirements-dev.txt:3 TEST-1 medium","web/package-lock.json:1 MAL-2 high"]'
	run -123 scan .
	output_has "MAL-1 (osv-scanner, high): a-trap-with-a-long-name 1.0 is malicious: A fault"
	output_has "updated $(date -ur ../osv/npm/all.zip +%F) (3 days ago)"
	run -123 scan --sarif web/package-lock.json
	json_is '.runs[0] | [.results[0].ruleId, .results[0].level, .invocations[0].executionSuccessful]' '["MAL-2","error",true]'
	run -0 maisbx scan .
}

@test "grades apply to an advisory, and a new database is not answered from the cache" {
	enter_project
	echo old==1.0 >requirements.txt
	use_policy <<<'scan: {grades: {TEST-1: high}}'
	run -123 scan .
	run -123 scan --json .
	json_is .cached true
	advise PyPI TEST-3:other
	run -0 scan .
	output_has "verdict: low (0 findings in 1 file)"
}

@test "with no database, or none for a registry, it is an error that says how to get one" {
	enter_project
	run -1 maisbx scan --database ../absent .
	output_has "--download-offline-databases"
	touch Cargo.lock
	echo old==1.0 >requirements.txt
	run -1 scan .
	output_has "crates.io/all.zip"
	output_has TEST-1
}

@test "a lock file or an archive that cannot be read is an error, and the rest is still reported" {
	enter_project
	echo '{' >web/package-lock.json
	echo old==1.0 >requirements.txt
	run -1 scan .
	output_has "osv-scanner did not scan $PWD/web/package-lock.json"
	output_has TEST-1
	echo junk >../osv/PyPI/all.zip
	run -1 scan requirements.txt
	output_has "not a valid zip file"
}

@test "scan.dependencies refuses a command whose working directory has a malicious package" {
	enter_project
	run_there() { maisbx sandbox --ro .:/project --workdir /project -- echo it ran; }
	echo old==2.0.0 >requirements.txt
	use_policy <<<"scan: {dependencies: true, database: $WORK/osv}"
	run -0 run_there
	output_is "it ran"
	add_venv
	run -123 run_there
	output_has "/project/.venv/lib/python3.11/site-packages:1: MAL-1"
	output_has "starts in another directory"
	use_policy <<<"scan: {database: $WORK/osv}"
	run -0 run_there
}
