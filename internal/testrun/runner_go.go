package testrun

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// goTest is narrowed to test functions, or to the package for a helper file, a suite's methods or the user's own -run.
// It runs whole with go by its path, .go arguments, or an unknown flag before the packages.
var goTest = runner{
	detect:  detectors{sure: detectGo},
	prepare: standInForGo,
	linters: []linter{
		{"golangci-lint", "*"}, {"staticcheck", "*"}, {"revive", "*"}, {"golint", "*"}, {"errcheck", "*"}, {"gosec", "*"},
		{"gofmt", goFormatCheck}, {"gofumpt", goFormatCheck}, {"goimports", goFormatCheck},
		{"go", `" vet "* | " fmt "* | " tool golangci-lint "* | " tool staticcheck "* | " run "*/cmd/golangci-lint[@\ ]* | " run "*/cmd/staticcheck[@\ ]*`},
	},
	read: func() reader { return newGoReader() },
	says: []message{
		{noProject, "mod", `^(?:go: (?:go.mod file not found|cannot find main module)|pattern \S+: directory prefix \S+ does not contain)`},
		{noProject, "build cache", `^(?:go: )?(?:failed to initialize build cache|build cache is (?:required|disabled))`},
		{noProject, "go: ", `^go: (?:creating work dir|cannot find GOROOT|no such tool|download go1\S+ .*not available|\S+ requires go >= |could not create module cache)`},
		{noProject, "cgo: ", `^cgo: C compiler .* not found`},
		{noProject, "does not match go tool version", `^compile: version `},
		// Go reports these as a package that does not build.
		{noProject, "go-build", `(?:open|mkdir|write|fork/exec) \S*go-build\S*: (?:permission denied|operation not permitted|read-only file system|no space left on device)$`},
	},
}

// goFormatCheck leaves a formatter alone where a build step pipes code through it.
const goFormatCheck = `*" -l "* | *" -d "*`

func detectGo(p project) Detection {
	if p.first("go.mod") != "" && usesGotestsum(p) {
		return Detection{Command: "gotestsum -- ./...", Because: "found go.mod, and the project uses gotestsum"}
	}
	// At the top of a workspace ./... matches nothing.
	return cmp.Or(p.marked("go test ./...", "", "go.mod"), p.marked(`go test $(go list -m -f '{{.Path}}/...')`, "", "go.work"))
}

// standInForGo adds flags to go test. A cached result may be stale: Go does not know what a test's child processes read.
func standInForGo(q *request) {
	flags := "-count=1"
	if q.names {
		flags += " -json"
	}
	folders, run := chooseGoTests(q.only)
	q.standIn("go", "go", assign("flags", flags)+assign("folders", folders)+assign("run", run)+assign("skip", q.goSkip)+helper("go.sh"))
}

var (
	goVerdict    = lazy.Regexp(`^\s*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$`)
	goStep       = lazy.Regexp(`^=== (RUN|PAUSE|CONT|NAME) +(\S+)$`)
	goSummary    = lazy.Regexp(`^(ok  |FAIL|\?   )\t(\S+)(?:\t| \[)`)
	goModuleLine = lazy.Regexp(`(?m)^\s*module\s+"?([^\s"]+)`)
	goTestFunc   = lazy.Regexp(`(?m)^func\s+((?:Test|Example|Fuzz|Benchmark)[\pL\pN_]*)\s*\(`)
)

// goReader reads go test, as JSON events or as text.
type goReader struct {
	reading        // certain once it has seen an event
	packages       map[string]*goPackage
	modules        map[string]string            // module path to folder
	files          map[string]map[string]string // package to test function to file
	compilerOutput excerpt
	speaker        string // in text, the test that the next lines belong to
	reruns         bool   // a later pass clears a failure
}

func newGoReader() *goReader {
	return &goReader{packages: map[string]*goPackage{}, files: map[string]map[string]string{}}
}

// goPackage is a package whose tests are running.
type goPackage struct {
	running  map[string]*goRunning
	ended    []Test // text names the package only after its tests
	verbose  bool
	failed   bool
	crashed  bool
	culprits [][]string // the failed tests that have no failed subtest
	killed   bool
}

type goRunning struct {
	output excerpt
	paused bool
}

func (r *goReader) pkg(name string) *goPackage {
	if r.packages[name] == nil {
		r.packages[name] = &goPackage{running: map[string]*goRunning{}}
	}
	return r.packages[name]
}

// unwrap reads a line of go test -json.
func (r *goReader) unwrap(line string) (text string, isEvent bool) {
	if !strings.HasPrefix(line, `{"`) || !strings.Contains(line, `"Action":`) {
		return "", false
	}
	var event struct{ Action, Package, ImportPath, Test, Output string }
	if json.Unmarshal([]byte(line), &event) != nil || event.Package+event.ImportPath == "" {
		return "", false
	}
	r.certain, r.named = true, true
	text = strings.TrimSuffix(event.Output, "\n")
	switch {
	case event.Action == "build-output":
		r.compilerOutput.addLine(text)
	case event.Action == "build-fail":
		r.unbuiltPackage(event.ImportPath)
	case event.Action == "output":
		if event.Test == "" && isGoBuildFailure(text) {
			r.unbuiltPackage(event.Package)
		}
		r.pkg(event.Package).print(event.Test, text)
	case event.Test != "":
		r.step(event.Package, event.Test, event.Action)
	case event.Action == "pass", event.Action == "fail", event.Action == "skip":
		r.endPackage(event.Package, event.Package, event.Action == "fail")
	}
	return event.Output, true
}

func isGoBuildFailure(line string) bool {
	return strings.HasPrefix(line, "FAIL\t") && (strings.HasSuffix(line, " [build failed]") || strings.HasSuffix(line, " [setup failed]"))
}

func (r *goReader) unbuiltPackage(importPath string) {
	importPath, _, _ = strings.Cut(importPath, " ") // "pkg [pkg.test]"
	r.failBuild(r.dir(importPath), "")
}

func (r *goReader) line(line string) {
	if isGoBuildFailure(line) {
		r.named = true
		r.unbuiltPackage(strings.Fields(line)[1])
		delete(r.packages, "")
		return
	}
	if r.certain {
		return
	}
	if match := matchIf(strings.HasPrefix(line, "=== "), goStep, line); match != nil {
		r.speaker = match[2]
		r.step("", match[2], strings.ToLower(match[1]))
	} else if match := matchIf(strings.Contains(line, "--- "), goVerdict, line); match != nil {
		// In verbose output a verdict on a test that never started is only a print.
		if pkg := r.pkg(""); pkg.running[match[2]] != nil || !pkg.verbose && match[1] == "FAIL" {
			r.step("", match[2], strings.ToLower(match[1]))
		}
	} else if match := matchIf(strings.Contains(line, "\t"), goSummary, line); match != nil {
		r.mixed, r.named = true, true
		ranNothing := match[1] == "?   " || strings.HasSuffix(line, "[no tests to run]")
		r.partial = r.partial || !r.pkg("").verbose && !ranNothing
		r.endPackage("", match[2], match[1] == "FAIL")
	} else if pkg := r.packages[""]; pkg != nil {
		pkg.print(r.speaker, line)
	}
}

func (p *goPackage) print(test, line string) {
	p.crashed = p.crashed || strings.HasPrefix(line, "panic: ")
	if strings.HasPrefix(line, "FAIL\t") {
		return
	}
	p.killed = line == "signal: killed" || line == "signal: terminated"
	running := p.running[test]
	if running != nil && !strings.HasPrefix(line, "=== ") && !strings.HasPrefix(strings.TrimLeft(line, " "), "--- ") {
		running.output.addLine(line)
	}
}

func (r *goReader) step(key, name, action string) {
	pkg := r.pkg(key)
	running := pkg.running[name]
	outcome := Passed
	switch action {
	case "run":
		pkg.running[name], pkg.verbose = &goRunning{}, true
		return
	case "pause", "cont":
		if running != nil {
			running.paused = action == "pause"
		}
		return
	case "pass":
		if running == nil { // a print that looks like a verdict
			return
		}
	case "skip":
		outcome = Skipped
	case "fail":
		outcome, pkg.failed = Failed, true
	default:
		return
	}
	test := Test{Path: strings.Split(name, "/"), Outcome: outcome}
	if running != nil && test.failed() {
		test.Output = running.output.String()
	}
	if test.failed() && !slices.ContainsFunc(pkg.culprits, func(path []string) bool { return strings.HasPrefix(strings.Join(path, "/"), name+"/") }) {
		pkg.culprits = append(pkg.culprits, test.Path)
	}
	delete(pkg.running, name)
	if key == "" {
		pkg.ended = append(pkg.ended, test)
	} else {
		r.addTest(key, test)
	}
}

func (r *goReader) addTest(importPath string, test Test) {
	test.Group = importPath
	test.File = r.file(importPath, test.Path[0])
	if at, seen := r.index[test.ID()]; r.reruns && seen && r.tests[at].failed() && test.Outcome == Passed && !r.pkg(importPath).failed {
		test.Flaky = true
		r.tests[at] = test
		return
	}
	r.add(test)
}

func (r *goReader) endPackage(key, importPath string, failed bool) {
	pkg := r.pkg(key)
	r.killed = r.killed || failed && pkg.killed
	if failed && pkg.crashed && !pkg.verbose && !pkg.failed { // in init, before any test
		r.unbuiltPackage(importPath)
	}
	// A panic has its verdict already. Otherwise whichever test was running ended the process.
	blamed := pkg.crashed && pkg.failed
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(pkg.running))) { // subtests first
		running := pkg.running[name]
		if running.paused || strings.HasPrefix(name, "Benchmark") || blamed && !strings.Contains(running.output.String(), "panic: ") {
			continue
		}
		running.output.addLine("the test process ended during this test")
		pkg.crashed, failed = true, true
		r.step(key, name, "fail")
	}
	for _, test := range pkg.ended {
		r.addTest(importPath, test)
	}
	if failed && pkg.crashed && len(pkg.culprits) > 0 {
		r.crashed = append(r.crashed, goCrash{importPath: importPath, dir: r.dir(importPath), culprits: pkg.culprits})
	} else {
		r.unexplained = r.unexplained || failed && (pkg.crashed || !pkg.failed && !r.buildFailed)
	}
	delete(r.packages, key)
}

func (r *goReader) finish() {
	if text := r.compilerOutput.String(); r.buildFailed {
		r.failBuild("", text)
	}
	for name, pkg := range r.packages {
		r.unexplained = r.unexplained || name != "" && len(pkg.running) > 0
	}
}

// dir returns a package's folder relative to the root, or nothing.
func (r *goReader) dir(importPath string) string {
	if r.modules == nil {
		r.findModules()
	}
	// The compiler's names for a package's external tests and its test binary.
	for _, suffix := range []string{"", "_test", ".test"} {
		name := strings.TrimSuffix(importPath, suffix)
		for module := name; module != "." && module != "/"; module = path.Dir(module) {
			if dir, ok := r.modules[module]; ok {
				if found := r.place.relative(filepath.Join(dir, strings.TrimPrefix(name, module))); found != "" {
					return found
				}
			}
		}
	}
	return ""
}

func (r *goReader) findModules() {
	r.modules = map[string]string{}
	_ = filepath.WalkDir(r.place.root, func(dir string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() {
			return nil
		}
		name := entry.Name()
		if dir != r.place.root && (name[0] == '.' || name == "node_modules" || name == "vendor" || name == "testdata") {
			return filepath.SkipDir
		}
		if match := goModuleLine.FindStringSubmatch(string(project(dir).read("go.mod"))); match != nil {
			if known, ok := r.modules[match[1]]; !ok || dir == r.place.dir || known != r.place.dir && len(dir) < len(known) {
				r.modules[match[1]] = dir
			}
		}
		return nil
	})
}

// file finds the source of a test, which go test leaves unnamed.
func (r *goReader) file(importPath, function string) string {
	if r.files[importPath] == nil {
		r.files[importPath] = map[string]string{}
		if dir := r.dir(importPath); dir != "" {
			for _, name := range glob(filepath.Join(r.place.root, dir), "*_test.go") {
				file := path.Join(dir, name)
				for _, match := range goTestFunc.FindAllStringSubmatch(string(project(r.place.root).read(file)), -1) {
					r.files[importPath][match[1]] = file
				}
			}
		}
	}
	return r.files[importPath][function]
}
