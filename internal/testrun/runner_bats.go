package testrun

import (
	"cmp"
	"strings"
)

// bats is not narrowed when started by its path, with flags that take a value, or with a setup_suite.bash.
var bats = runner{
	detect:  detectors{likely: detectBats},
	ask:     askBats,
	narrow:  narrowBats,
	linters: []linter{{"shellcheck", "*"}, {"shfmt", `*" -d "* | *" -l "*`}},
	says:    []message{{missing, "BATS_TMPDIR", `^Error: BATS_TMPDIR `}, {missing, "does not exist", `^(?:bats: |Error: Test file ).* does not exist`}},
}

const batsFiles = "*.bats"

func detectBats(p project) Detection {
	name := p.first("test/"+batsFiles, "tests/"+batsFiles, batsFiles, "{test,tests}/*/"+batsFiles)
	if name == "" {
		return Detection{}
	}
	program := cmp.Or(p.first("{test,tests}/{,lib/,libs/}bats{,-core}/bin/bats"), "bats")
	folder, _, nested := strings.Cut(name, "/")
	switch {
	case !nested:
		folder = "."
	// Bats and its libraries are often kept among the tests, with tests of their own.
	case p.first(folder+"/*/**/"+batsFiles) != "" && p.first(folder+"/**/{load.bash,bin/bats}") == "":
		folder = "-r " + folder
	}
	return Detection{Command: program + " " + folder, Because: "found " + name}
}

// askBats sets a formatter, for the files that TAP leaves out. Bats before 1.8, or with a formatter of the user's, is read as TAP.
func askBats(q *request) {
	if _, isSet := q.lookup("BATS_FORMATTER"); !isSet && q.mayRun(batsFiles, "bats") {
		q.add("BATS_FORMATTER", q.install("bats-format.sh"))
	}
}

func narrowBats(q *request) {
	if q.mayRun(batsFiles, "bats") {
		q.listOnly()
		q.standIn("bats", "bats", helper("bats.sh"))
	}
}
