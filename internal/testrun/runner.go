package testrun

import "gitpf/internal/lazy"

// runners is in order of precedence: of two that are detected alike, the first is chosen.
var runners = []*runner{
	&goTest,
	&npm,
	&cargo,
	&maven,
	&gradle,
	&dotnet,
	&ruby,
	&phpunit,
	&mix,
	&pytest,
	&makefile,
	&ctest,
	&bats,
	&unittest,
	&gotestsum,
	&nextest,
	&nodeTest,
	&jest,
	&vitest,
	&mocha,
	&playwright,
	&tape,
	&turbo,
	&deno,
	&bun,
	&tap,
	&toolchain,
}

// runner is all that is known of one tool. Any field may be left out. A command can
// hide any tool behind a script, so every runner takes part in every run.
type runner struct {
	detect  detectors
	prepare func(*request) // comes first, whether or not names are wanted
	ask     func(*request) // makes the tool name its tests
	narrow  func(*request) // makes it run the tests of request.only, and few others
	linters []linter
	preload string        // a helper that Node loads before the command's programs, to ask for names, narrow them or pass them over
	read    func() reader // for what it prints
	says    []message
}

// linter is a program on the PATH, and a shell pattern for the arguments with which it only lints.
type linter struct{ program, pattern string }

// message is a line that a tool prints. The pattern is tried only on lines that have the text.
type message struct {
	means   meaning
	text    string
	pattern lazy.Regexp
}

type meaning int

const (
	missing   meaning = iota // a program, script or dependency is not there
	noProject                // there is none to test, or the toolchain is broken, whatever else the output claims
	unbuilt                  // an error before any test is named; the pattern's group is the file
	killed                   // by a signal, which the exit status does not show
	noTests                  // there are none, and no report is written
	objected                 // it is to be asked again, with request.otherwise
	rejected                 // it cannot be asked for names
	meanings
)
