package testrun

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

// gradle is narrowed to the files' classes and those that mention them, but not with @SelectPackages or outside src/*test*.
// A test's ID has its task, unless that is the root's test.
var gradle = runner{
	detect:  detectors{sure: detectGradle},
	prepare: prepareGradle,
	ask:     func(q *request) { q.expect("gradle.jsonl", readGradle) },
	narrow:  narrowGradle,
	read:    func() reader { return &gradleReader{reading: reading{certain: true}} },
	says: []message{
		{missing, "> ", `^ *> (?:Could not resolve all |Cannot find a Java installation|No matching toolchains found|SDK location not found|` +
			`.*Unsupported class file major version|.*(?:invalid source release|invalid target release|release version \d+ not supported)|` +
			`Failed to load JUnit Platform|Toolchain installation .* does not provide)`},
		{missing, "Plugin [id: ", `^Plugin \[id: .*\] was not found`},
		{missing, "Unsupported class file major version", `^BUG! exception in phase `},
		{missing, "Gradle requires JVM ", `^Gradle requires JVM `},
		{missing, "JAVA_HOME is ", `^ERROR: JAVA_HOME is (?:not set|set to an invalid directory)`},
		{missing, "gradle", `^Error: (?:Could not find or load main class org\.gradle\.wrapper|Unable to access jarfile .*gradle-wrapper)|^\tat org\.gradle\.wrapper\.Install\.`},
		{missing, "' not found in ", `^Task '.*' not found in (?:root )?project`},
		{missing, "does not contain a Gradle build", `^Directory '`},
		{killed, "Gradle build daemon disappeared", `^Gradle build daemon disappeared`},
	},
}

const (
	gradleFiles   = "{build,settings}.gradle{,.kts}"
	gradleSources = "src/*[tT]est*/**/*.{java,kt,groovy,scala}"
	// gradleByPath is the wrapper, or another Gradle that no stand-in on the PATH would catch, where a command starts.
	gradleByPath = lazy.Regexp(`((?:^|[;&|(\n])\s*(?:(?:\w+=\S*|sh|bash|env|exec|time|xvfb-run)\s+)*(?:[^\s;&|=]*/gradlew?|gradlew)(?:\.bat)?)(\s|$)`)
)

func detectGradle(p project) Detection {
	program := "gradle"
	if p.first("gradlew") != "" {
		program = "sh gradlew" // It is often committed without its executable bit.
		if info, err := os.Stat(filepath.Join(string(p), "gradlew")); err == nil && info.Mode()&0o100 != 0 {
			program = "./gradlew"
		}
	}
	// Gradle stops at the first failing project, and the later ones' tests would seem gone.
	return p.marked(program+" test --continue", "", gradleFiles)
}

func prepareGradle(q *request) {
	if !q.mayRun(gradleFiles, "gradle") {
		return
	}
	// A daemon would outlive the run, and keep files of the checkout open. Whoever asks for one gets one that watches none.
	if options, _ := q.lookup("GRADLE_OPTS"); !strings.Contains(options, "org.gradle.daemon=") {
		q.add("GRADLE_OPTS", "-Dorg.gradle.daemon=false")
	}
	q.add("GRADLE_OPTS", "-Dorg.gradle.vfs.watch=false")
	option := " --init-script " + refusal.ShellWord(q.install("init.gradle"))
	q.command = gradleByPath.ReplaceAllString(q.command, "${1}"+strings.ReplaceAll(option, "$", "$$")+"${2}")
	q.standIn("gradle", "gradle", "exec gradle"+option+` "$@"`+"\n")
	if !strings.Contains(q.command, "gradle") { // a wrapper behind a script gets no init script
		q.add("GRADLE_OPTS", "-Dorg.gradle.caching=false")
	}
}

func narrowGradle(q *request) {
	if !q.mayRun(gradleFiles, "gradle") {
		return
	}
	sources := readClassFiles(string(q.project), "**/"+gradleSources)
	_, others, ok := sources.split(string(q.project), q.only)
	if ok && !sources.contain("@SelectPackages") { // such a suite runs classes that it does not name
		encoded, _ := json.Marshal(others) // Strings always encode.
		q.files["gradle-left-out.json"] = string(encoded)
	}
}

// gradleResult is a line that helpers/init.gradle writes. One without levels says that test tasks are due.
type gradleResult struct {
	Task, Dir, Result, Output string
	Levels                    []struct{ Name, ClassName string }
}

func readGradle(found *findings, where place, source io.Reader) error {
	var all attempts
	sources := newClassFinder(where, gradleSources)
	for decoder := json.NewDecoder(source); decoder.More(); {
		var result gradleResult
		if err := decoder.Decode(&result); err != nil {
			return err
		}
		if found.named = true; len(result.Levels) == 0 {
			continue
		}
		class, path := result.identify()
		test := Test{Group: class, Path: path, File: sources.fileOf(result.Dir, class), Outcome: Skipped, Output: plain(result.Output)}
		if result.Task != ":test" {
			test.Group = strings.TrimSpace(result.Task + " " + class)
		}
		switch result.Result {
		case "SUCCESS":
			test.Outcome = Passed
		case "FAILURE":
			test.Outcome = Failed
		}
		if class == "" && test.failed() { // so Gradle reports a worker that could not run
			found.failOutside(firstLine(test.Output))
		} else {
			all.add("", test)
		}
	}
	all.record(found)
	return nil
}

// identify leaves out the levels for the task, the worker and classes, and those that the next level's name repeats.
func (r gradleResult) identify() (class string, path []string) {
	for at, level := range r.Levels {
		isLast := at == len(r.Levels)-1
		if isLast || class != "" && level.Name != level.ClassName && !strings.HasPrefix(r.Levels[at+1].Name, level.Name) {
			for _, part := range splitName(cmp.Or(level.Name, unnamed)) {
				path = append(path, strings.Split(part, "][")...) // JUnit numbers each level of dynamic tests
			}
		}
		class = cmp.Or(level.ClassName, class)
	}
	return class, path
}

const (
	gradleTask         = lazy.Regexp(`^> Task (\S*:(?:test|test\w+UnitTest|(?:jvm|unit|integration|functional)Test))(?: ([A-Z-]+))?$`)
	gradleCompileError = lazy.Regexp(`^(?:e: (?:file://(\S+?\.kts?):\d+|(.+?\.kts?): \(\d+)|(\S.*?\.java):\d+: error: |(\S.*?\.groovy): \d+: |\[Error\] (.+?\.scala):\d+)`)
	gradleNotCompiled  = lazy.Regexp(`^ *> Compilation (?:failed|error)`)
)

// gradleReader tells from Gradle's account of its failures which are the tests', which the compiler's, and which neither's.
type gradleReader struct {
	reading
	errors           findings // that a compiler printed
	quoted           int      // lines of the last one still to come
	inFailure        bool
	failure          []string
	ran              bool
	upToDate, cached string
}

func (r *gradleReader) line(line string) {
	if len(line) > maxClue {
		return
	}
	switch {
	case line == "* What went wrong:":
		r.inFailure, r.failure = true, nil
	case r.inFailure && strings.HasPrefix(line, "* "):
		r.endFailure()
	case r.inFailure:
		if line != "" && len(r.failure) < 20 {
			r.failure = append(r.failure, line)
		}
	case strings.HasPrefix(line, "> Task "):
		r.task(gradleTask.FindStringSubmatch(line))
	default:
		r.compilerLine(line)
	}
}

func (r *gradleReader) task(match []string) {
	switch r.quoted = 0; {
	case match == nil:
	case match[2] == "FROM-CACHE":
		r.cached = match[1] + " FROM-CACHE"
	case match[2] == "UP-TO-DATE":
		r.upToDate = match[1] + " UP-TO-DATE"
	case match[2] == "", match[2] == "FAILED":
		r.ran = true
	}
}

func (r *gradleReader) compilerLine(line string) {
	if match := matchIf(strings.Contains(line, ": ") || strings.HasPrefix(line, "[Error]"), gradleCompileError, line); match != nil {
		file, _ := url.PathUnescape(match[1]) // A broken URL names no file.
		r.errors.failBuild(r.place.relative(file+strings.Join(match[2:], "")), line)
		r.quoted = 4
	} else if r.quoted > 0 {
		r.errors.buildErrors.addLine(line)
		r.quoted--
	}
}

func (r *gradleReader) endFailure() {
	r.inFailure = false
	said := strings.Join(r.failure, "\n")
	switch {
	case strings.Contains(said, "> There were failing tests"):
	case slices.ContainsFunc(r.failure, gradleNotCompiled.MatchString) && r.errors.buildFailed:
		r.failBuild("", "")
	default:
		r.failOutside(strings.Join(r.failure[:min(len(r.failure), 2)], " "))
	}
}

func (r *gradleReader) finish() {
	if r.inFailure {
		r.endFailure()
	}
	if r.buildFailed {
		r.mergeBuild(&r.errors)
	}
	// A task that only gathers others is UP-TO-DATE too, so that alone shows no replay.
	if r.replayed = r.cached; !r.ran && !r.buildFailed {
		r.replayed = cmp.Or(r.cached, r.upToDate)
	}
}
