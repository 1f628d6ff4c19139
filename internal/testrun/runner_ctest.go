package testrun

import (
	"strconv"
	"strings"

	"gitpf/internal/lazy"
)

var ctest = runner{
	detect: detectors{sure: detectCMake},
	read:   func() reader { return &ctestReader{} },
	says: []message{
		{missing, "CMAKE_", `^\s*(?:No CMAKE_\w+_COMPILER could be found|CMake Error: .*CMAKE_(?:\w+_COMPILER|MAKE_PROGRAM) (?:is )?not set|The CMAKE_\w+_COMPILER:$)`},
		{missing, "Could ", `^  Could (?:NOT find \w+ \(missing: |not find compiler set in environment variable )`},
		{missing, "is not able to compile", `^\s*is not able to compile a simple test program`},
		{missing, "CMake Error: ", `^CMake Error: (?:The source directory .* does not|The current CMakeCache.txt directory |.* is not a directory)`},
		{unbuilt, "Cannot find source file:", `^  Cannot find source file:`},
		{noTests, "No tests were found!!!", `^No tests were found!!!`},
	},
}

const (
	cmakeTesting = lazy.Regexp(`(?im)^[^#\n]*\b(?:enable_testing\s*\(|include\s*\(\s*CTest\b)`)
	ctestVerdict = lazy.Regexp(`^ *(?:\d+/\d+ +)?Test +#(\d+): (.+?) \.+(?:   (Passed) |([\w ]*\*\*\*.+))`)
	ctestStep    = lazy.Regexp(`^(?: +Start +\d+: |\d+% tests passed.* out of (\d+)$)`)
)

// detectCMake builds in a folder of its own, which leaves the user's configuration alone.
func detectCMake(p project) Detection {
	if !cmakeTesting.MatchString(string(p.read("CMakeLists.txt"))) {
		return Detection{}
	}
	const build = "build/git-pf"
	return Detection{
		Command: "cmake -S . -B " + build + " && cmake --build " + build + " -j 4 && ctest --test-dir " + build + " --output-on-failure",
		Because: "CMakeLists.txt enables testing",
	}
}

// ctestReader reads what ctest prints, since make and presets start it by its full path.
type ctestReader struct {
	reading
	inRun    bool
	verdicts []*ctestResult
	numbered map[string]*ctestResult
	quoted   *ctestResult
}

type ctestResult struct {
	test   Test
	output excerpt
}

func (r *ctestReader) line(line string) {
	if strings.HasPrefix(line, "Test project ") {
		r.inRun, r.numbered, r.quoted = true, map[string]*ctestResult{}, nil
		return
	}
	if !r.inRun {
		return
	}
	if match := matchIf(strings.Contains(line, "Test "), ctestVerdict, line); match != nil {
		r.verdict(match[1], match[2], match[3]+strings.TrimPrefix(match[4], "***"))
	} else if match := ctestStep.FindStringSubmatch(line); match != nil {
		total, _ := strconv.Atoi(match[1])
		r.inRun, r.quoted, r.partial = match[1] == "", nil, r.partial || total > len(r.numbered)
	} else if r.quoted != nil {
		r.quoted.output.addLine(line)
	}
}

// verdict keeps the last of a test's verdicts: with --repeat, that is the one that counts.
func (r *ctestReader) verdict(number, name, verdict string) {
	r.named, r.certain, r.mixed, r.quoted = true, true, true, nil
	result := r.numbered[number]
	if result == nil {
		result = &ctestResult{}
		r.numbered[number], r.verdicts = result, append(r.verdicts, result)
	}
	test := Test{Path: []string{name}, Outcome: Skipped}
	switch {
	case verdict == "Passed":
		test.Outcome, test.Flaky = Passed, result.test.failed()
	case strings.HasPrefix(verdict, "Skipped"), strings.HasPrefix(verdict, "Not Run (Disabled)"):
	case strings.HasPrefix(verdict, "Not Run"): // its program or its fixture is missing
		r.unexplained = true
	default:
		test.Outcome, r.quoted = Failed, result
		result.output.addLine(verdict)
	}
	result.test = test
	r.counts.add(test.Outcome)
}

func (r *ctestReader) finish() {
	r.counts = Progress{}
	for _, result := range r.verdicts {
		result.test.Output = result.output.String()
		r.add(result.test)
	}
}
