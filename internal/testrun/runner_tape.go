package testrun

// tape stands for the Node runners that are known only by what they print: ava, jasmine, qunit, tap and uvu.
var tape = runner{preload: "steer-tap.cjs", ask: func(q *request) { q.expectRuns("printed", readPrinted) }}

// readPrinted takes output other than TAP for tests that ran unnamed, so that another runner's names do not pass for all.
func readPrinted(found *findings, where place, report string) error {
	var printed findings
	if readFile(&printed, where, report, readAnyFormat) != nil {
		printed = findings{partial: true}
	}
	found.merge(&printed)
	return nil
}
