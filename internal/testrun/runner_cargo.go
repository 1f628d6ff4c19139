package testrun

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
)

// cargo builds every test program even in a narrowed run, and runs whole where the user has set a runner.
var cargo = runner{
	detect:  detectors{sure: detectCargo},
	narrow:  narrowCargo,
	linters: []linter{{"cargo", `" clippy "* | " fmt "* | " +"*" clippy "* | " +"*" fmt "*`}, {"rustfmt", `*" --check "*`}},
	read:    func() reader { return &cargoReader{} },
	says: []message{
		{missing, "error: ", `^error: (?:no such command: |could not find .Cargo.toml|no matching package named |failed to (?:get .* as a dependency|download))`},
		{missing, "error: ", `^error: (?:rustup could not choose |toolchain .* is not installed|could not execute process .*rustc|rustc \S+ is not supported)`},
		{noProject, "error: linker ", `^error: linker .* not found`},
	},
}

// detectCargo goes on after a failing target, or the later ones' tests would seem gone.
func detectCargo(p project) Detection {
	if p.first("Cargo.toml") != "" && p.first(".config/nextest.toml") != "" && onPath("cargo-nextest") {
		return Detection{Command: "cargo nextest run --workspace --no-fail-fast", Because: "found .config/nextest.toml"}
	}
	return p.marked("cargo test --workspace --no-fail-fast", "", "Cargo.toml")
}

// narrowCargo has cargo start its test programs through a script, which leaves out those that were built from none of
// the files. Choosing targets with --test would also run the ones that the manifest leaves out.
func narrowCargo(q *request) {
	home, _ := q.lookup("HOME")
	cargoHome, _ := q.lookup("CARGO_HOME")
	for _, dir := range []string{filepath.Join(string(q.project), ".cargo"), filepath.Join(q.root, ".cargo"), cmp.Or(cargoHome, filepath.Join(home, ".cargo"))} {
		if bytes.Contains(slices.Concat(project(dir).read("config.toml"), project(dir).read("config")), []byte("runner")) {
			return // two would conflict
		}
	}
	q.listOnly()
	q.files["cargo/runner.sh"] = helper("stand-in.sh") + helper("cargo-runner.sh")
	setting := `target."cfg(all())".runner=[` + strconv.Quote(q.path("cargo/runner.sh")) + "]"
	q.standIn("cargo", "cargo", assign("setting", setting)+helper("cargo.sh"))
}

var (
	cargoTarget  = lazy.Regexp(`^ +(?:Running (?:unittests )?(.+) \(.*?([^/\\]+)-[0-9a-f]{16}(?:\.exe)?\)|Doc-tests (\S+))$`)
	cargoRunning = lazy.Regexp(`^running (\d+) tests?$`)
	cargoTest    = lazy.Regexp(`^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. ?(.*)$`)
	cargoDocTest = lazy.Regexp(`^(.+?) - (.*?) ?\(line \d+\)$`)
)

// cargoReader reads the lines of Rust's test harness.
type cargoReader struct {
	reading     // certain once cargo has named a target
	group, file string
	awaited     int               // verdicts still to come; later lines are the tests' own prints
	inTarget    bool              // between a target's first line and its summary
	undecided   string            // a test whose verdict follows its prints
	ids         map[string]string // harness name to ID, for failures
	quoted      *Test
	quote       excerpt
	inError     bool
	errors      findings
}

func (r *cargoReader) line(line string) {
	if match := matchIf(strings.HasPrefix(line, "   "), cargoTarget, line); match != nil && (!r.inTarget || r.awaited > 0) {
		r.certain, r.inTarget, r.awaited = true, false, 0
		r.group, r.file = match[2]+" "+strings.ReplaceAll(match[1], `\`, "/"), ""
		if match[3] != "" {
			r.group = match[3] + " doc"
		} else if !strings.HasPrefix(match[1], "src") {
			r.file = r.place.relative(match[1])
		}
		return
	}
	switch {
	case !r.inTarget:
		r.betweenTargets(line)
	case strings.HasPrefix(line, "test result: "):
		r.endQuote()
		r.partial = r.partial || r.awaited > 0 // cargo test -q prints dots
		r.inTarget = false
	case r.awaited > 0:
		r.verdict(line)
	case strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
		r.endQuote()
		if at, ok := r.index[r.ids[strings.TrimSuffix(line[5:], " stdout ----")]]; ok {
			r.quoted = &r.tests[at]
		}
	case line == "failures:":
		r.endQuote()
	case r.quoted != nil:
		r.quote.addLine(line)
	}
}

func (r *cargoReader) betweenTargets(line string) {
	if match := matchIf(strings.HasPrefix(line, "running "), cargoRunning, line); match != nil {
		r.awaited, _ = strconv.Atoi(match[1])
		r.named, r.mixed, r.inTarget = true, true, true
		r.ids = map[string]string{}
		return
	}
	r.inError = strings.HasPrefix(line, "error") || r.inError && line != ""
	if !r.inError {
		return
	}
	file := ""
	if location, ok := strings.CutPrefix(strings.TrimSpace(line), "--> "); ok {
		file, _, _ = strings.Cut(location, ":")
	}
	r.errors.failBuild(r.place.relative(file), line)
	if strings.HasPrefix(line, "error: could not compile `") {
		r.named, r.mixed, r.certain = true, true, true
		r.mergeBuild(&r.errors)
		r.errors = findings{}
	}
}

func (r *cargoReader) verdict(line string) {
	if strings.Contains(line, "process didn't exit successfully") {
		r.unexplained, r.inTarget = true, false
		r.killed = r.killed || strings.Contains(line, "SIGKILL")
		return
	}
	if match := cargoTest.FindStringSubmatch(line); match != nil {
		r.undecided, line = match[1], match[2]
	}
	test := Test{Group: r.group, File: r.file, Path: strings.Split(r.undecided, "::")}
	switch {
	case r.undecided == "":
		return
	case line == "ok":
		test.Outcome = Passed
	case line == "FAILED":
		test.Outcome = Failed
	case line == "ignored", strings.HasPrefix(line, "ignored, "):
		test.Outcome = Skipped
	default:
		return
	}
	// A line number would change the name with every edit above it.
	if match := cargoDocTest.FindStringSubmatch(r.undecided); match != nil {
		test.File, test.Path = r.place.relative(match[1]), []string{strings.TrimSpace(match[1] + " " + match[2])}
	}
	if test.failed() {
		r.ids[r.undecided] = test.ID()
	}
	r.add(test)
	r.undecided = ""
	r.awaited--
}

func (r *cargoReader) endQuote() {
	if r.quoted != nil {
		r.quoted.Output = strings.TrimSpace(r.quote.String())
	}
	r.quoted, r.quote = nil, excerpt{}
}
