package testrun

// tape stands for the Node runners that are known only by what they print: ava, jasmine, qunit, tap and uvu.
var tape = runner{preload: "steer-tap.cjs", ask: func(q *request) { q.expectRuns(printed, readPrinted) }}

const printed = "printed"

// readPrinted takes output other than TAP for tests that ran unnamed, so that another runner's names do not pass for all.
func readPrinted(found *findings, where place, report string) error {
	var read findings
	if readFile(&read, where, report, readAnyFormat) != nil {
		read = findings{partial: true}
	}
	// TAP has no files, so the folder tells two packages' namesakes apart.
	dir := where.relative(where.dir)
	for i, test := range read.tests {
		if test.Group == "" && dir != "." {
			read.tests[i].Group, read.tests[i].Dir = dir, dir
		}
	}
	found.merge(&read)
	return nil
}
