#!/usr/bin/env bats
# Labels, from a flag or an annotation to the records and the filter.

load ../lib/helpers

labelled() { maisbx audit log --json "${@/#/--label=}" | jq -r 'select(.event == "decision") | .labels.n' | xargs; }

@test "--label is in each record of a sandbox, and filters the log" {
	maisbx sandbox --label n=1 --label agent=old --label agent=a --label 'task=x=y z' -- true
	maisbx sandbox --label n=2 --label agent=b -- true
	maisbx sandbox --label n=3 --label agent=ab --label task= -- true
	maisbx sandbox -- true
	expect "$(records .labels | sed -n '1,2p; 7p' | uniq)" $'{"n":"1","agent":"a","task":"x=y z"}\nnull'
	expect "$(labelled agent=a)" 1
	expect "$(labelled agent=a agent=b)" "1 2"
	expect "$(labelled task)" "1 3"
	expect "$(labelled task= agent)" 3
	expect "$(labelled agent=b task)" ""
	expect_in "$(maisbx audit log --label n=2)" 'labels={"n":"2","agent":"b"}'
}

@test "a label that is malformed or too large is refused by its cause" {
	while IFS='|' read -r -u 5 label cause; do
		run -125 maisbx sandbox --label "$label" -- true
		output_has "$cause"
	done 5<<-TABLE
		agent|--label agent: give KEY=VALUE
		=x|give KEY=VALUE
		a b=x|a key is up to 64 letters
		a=$(printf '%0513d' 0)|a value is up to 512 bytes
	TABLE
	run -125 maisbx sandbox --label=k{1..33}=v -- true
	output_has "at most 32 times"
}

@test "an engine's annotations label every record of the container, with secrets masked" {
	edit_config '.annotations = {"dev.maisbx.label.agent": "a", "dev.maisbx.label.note": "is hunter2hunter2", other: "x"}
		| .process.env += ["DB_PASSWORD=hunter2hunter2"]'
	start_idle
	maisbx exec "$ID" true
	maisbx pause "$ID" && maisbx resume "$ID" && maisbx kill "$ID" CONT
	maisbx delete --force "$ID"
	expect "$(records -r .event | sort -u | xargs)" "decision delete kill outcome pause resume start"
	expect "$(records .labels | uniq)" '{"agent":"a","note":"is [REDACTED]"}'
}

@test "a pod's name, namespace and image are labels that its author cannot replace, and too much is cut" {
	edit_config '.annotations = {"dev.maisbx.label.pod": "another", "dev.maisbx.label.long": ("x" * 600),
		"io.kubernetes.cri.sandbox-name": "job-1", "io.kubernetes.cri.sandbox-namespace": "team",
		"io.kubernetes.cri.image-name": "python:3"}'
	inside true
	expect "$(records '[.labels | .pod, .namespace, .image, (.long | length)] + [.labels_truncated]' | uniq)" \
		'["job-1","team","python:3",512,true]'
}

@test "under CRI-O, which passes on any annotation, containerd's names count for nothing" {
	edit_config '.annotations = {"io.kubernetes.cri.sandbox-name": "another", "io.kubernetes.pod.name": "job-1",
		"io.kubernetes.pod.namespace": "team", "io.kubernetes.cri-o.ImageName": "python:3"}'
	inside true
	expect "$(records .labels | uniq)" '{"pod":"job-1","namespace":"team","image":"python:3"}'
}
