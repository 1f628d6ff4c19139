#!/bin/sh
# A formatter for bats. It prints plain TAP, and records each test with its file, unless a test started this run.
EVENTS=${0%/*}/events.jsonl
[ -z "$BATS_TEST_FILENAME" ] || EVENTS=/dev/null
export EVENTS
exec awk '
function json(text) {
	gsub(/[\\"]/, "\\\\&", text)
	gsub(/[\001-\037]/, " ", text)
	return text
}
function flush() {
	if (kind == "") return
	printf "{\"kind\":\"%s\",\"file\":\"%s\",\"path\":[\"%s\"],\"outcome\":\"%s\",\"output\":\"%s\"}\n", kind, json(file), json(name), outcome, output >>ENVIRON["EVENTS"]
	close(ENVIRON["EVENTS"])
	kind = output = ""
}
/^suite / { flush(); file = substr($0, 7); next }
/^begin [0-9]+ / { flush(); name = $0; sub(/^begin [0-9]+ /, "", name); begun = 1; next }
{ print; fflush() }
/^1\.\.[0-9]+$/ { kind = "start"; flush() }
/^(not )?ok [0-9]+ / {
	flush()
	rest = $0
	sub(/^(not )?ok [0-9]+ /, "", rest)
	outcome = /^not/ ? "failed" : substr(rest, length(name) + 1) ~ / # skip/ ? "skipped" : "passed"
	# A verdict on no test is on a file that did not load, or on a tear-down.
	kind = begun ? "test" : rest ~ /^teardown_/ ? "crash" : outcome == "failed" ? "unbuilt" : ""
	begun = 0
}
/^#/ && length(output) < 8000 { output = output json($0) "\\n" }
END { flush() }'
