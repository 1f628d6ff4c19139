package testrun

import (
	"path"
	"strings"

	"gitpf/internal/lazy"
)

// nextest is detected and narrowed with cargo.
var nextest = runner{
	ask:  askNextest,
	read: func() reader { return &nextestReader{files: map[string]string{}} },
	says: []message{{missing, "error: ", `^error: (?:this repository requires nextest version|failed to parse nextest config)`}},
}

// askNextest outweighs a profile that lists only failures.
func askNextest(q *request) {
	if !q.mayRun("Cargo.toml", "nextest") {
		return
	}
	for name, value := range map[string]string{"NEXTEST_STATUS_LEVEL": "all", "NEXTEST_FAILURE_OUTPUT": "immediate"} {
		if _, isSet := q.lookup(name); !isSet {
			q.add(name, value)
		}
	}
}

const (
	nextestStart   = lazy.Regexp(`^    Starting \d+ tests? across \d+ binar`)
	nextestVerdict = lazy.Regexp(`^([ A-Z0-9/+-]{12,}) \[[^\]]*\] +(?:\([^)]*\) +)?(\S+) +(\S.*)$`)
	nextestSummary = lazy.Regexp(`^     Summary \[[^\]]*\] +\d+(?:/\d+)? tests? run: (\d+) passed`)
)

// nextestReader takes a run's lines for itself: a failure quotes Rust's harness, which is not to be read again.
type nextestReader struct {
	reading
	inRun  bool
	passes int
	failed *Test // until its output has been read
	quote  excerpt
	tried  map[string]bool // failed, and is to be tried again
	files  map[string]string
}

func (*nextestReader) line(string) {}

func (r *nextestReader) unwrap(line string) (string, bool) {
	if matchIf(!r.inRun && strings.HasPrefix(line, "    Starting "), nextestStart, line) != nil {
		r.inRun, r.named, r.certain, r.mixed = true, true, true, true
		r.passes, r.tried = 0, map[string]bool{}
	}
	if !r.inRun {
		return "", false
	}
	if match := nextestSummary.FindStringSubmatch(line); match != nil {
		r.endFailure()
		r.inRun = false
		r.partial = r.partial || r.passes == 0 && match[1] != "0" // --status-level hides them
	} else if match := nextestVerdict.FindStringSubmatch(line); match != nil {
		r.verdict(strings.Fields(match[1]), match[2], match[3])
	} else if r.failed != nil {
		r.quote.addLine(line)
	}
	return line + "\n", true
}

func (r *nextestReader) verdict(status []string, binary, name string) {
	if len(status) == 0 {
		return
	}
	test := Test{Group: binary, File: r.file(binary), Path: strings.Split(name, "::"), Outcome: Failed}
	word := status[0]
	if word == "TRY" {
		word = status[len(status)-1]
	}
	switch word {
	case "START", "SLOW", "TERMINATING", "TRMNTG", "RETRY", "DELAY", "SETUP":
		return
	case "PASS", "LEAK", "TIMEOUT-PASS", "TMPASS":
		test.Outcome, test.Flaky = Passed, r.tried[test.ID()]
		r.passes++
	case "SKIP":
		test.Outcome = Skipped
	case "SIGKILL":
		r.killed = true
	}
	r.endFailure()
	switch {
	case test.failed():
		r.failed, r.tried[test.ID()] = &test, status[0] == "TRY"
	case test.Flaky:
		r.tests[r.index[test.ID()]] = test
	default:
		r.add(test)
	}
}

func (r *nextestReader) endFailure() {
	if r.failed != nil {
		r.failed.Output = strings.TrimSpace(r.quote.String())
		r.add(*r.failed)
	}
	r.failed, r.quote = nil, excerpt{}
}

func (r *nextestReader) finish() {
	r.endFailure()
	r.unexplained = r.unexplained || r.inRun
}

// file finds the source of an integration test, whose binary is named package::target.
func (r *nextestReader) file(binary string) string {
	pkg, target, _ := strings.Cut(binary, "::")
	if _, known := r.files[binary]; known || target == "" || strings.Contains(target, "/") {
		return r.files[binary]
	}
	r.files[binary] = ""
	for _, manifest := range glob(r.place.dir, "{,*/,*/*/}Cargo.toml") {
		if match := cargoPackage.FindStringSubmatch(string(project(r.place.dir).read(manifest))); match != nil && match[1] == pkg {
			tests := path.Join(path.Dir(manifest), "tests", target)
			r.files[binary] = r.place.relative(project(r.place.dir).first(tests+".rs", tests+"/main.rs"))
		}
	}
	return r.files[binary]
}

const cargoPackage = lazy.Regexp(`(?ms)^\[package\].*?^name\s*=\s*["']([^"']+)`)
