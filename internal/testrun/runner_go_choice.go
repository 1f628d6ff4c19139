package testrun

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gitpf/internal/lazy"
)

const (
	// maxGoPattern keeps -run within what one argument may hold on any system.
	maxGoPattern = 30 << 10
	// maxGoReruns bounds the time that one package's crashes can take.
	maxGoReruns = 20

	goSuiteMethod = lazy.Regexp(`(?m)^func\s*\([^)]*\)\s*Test`)
)

// chooseGoTests returns the folders of the files, each in angle brackets, and
// a pattern for their tests, which is empty if those are all that the folders have.
func chooseGoTests(files []string) (folders, run string) {
	if len(files) == 0 {
		return "", ""
	}
	chosen := map[string][]string{}
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			chosen[filepath.Dir(file)] = append(chosen[filepath.Dir(file)], filepath.Base(file))
		}
	}
	var all, wanted []string
	for dir, names := range chosen {
		inFolder, _ := goTestsIn(project(dir), glob(dir, "*_test.go"))
		inFiles, shared := goTestsIn(project(dir), names)
		if shared {
			inFiles = inFolder
		}
		all, wanted = append(all, inFolder...), append(wanted, inFiles...)
	}
	slices.Sort(wanted)
	run = "^(" + strings.Join(slices.Compact(wanted), "|") + ")$"
	if len(run) > maxGoPattern || !slices.ContainsFunc(all, func(name string) bool { return !slices.Contains(wanted, name) }) {
		run = ""
	}
	return "<" + strings.Join(slices.Sorted(maps.Keys(chosen)), "><") + ">", run
}

// goTestsIn lists the test functions of files. A file is shared if other files' tests run it: helpers, or a suite's methods.
func goTestsIn(dir project, files []string) (tests []string, shared bool) {
	for _, file := range files {
		source, before := string(dir.read(file)), len(tests)
		for _, match := range goTestFunc.FindAllStringSubmatch(source, -1) {
			if match[1] != "TestMain" {
				tests = append(tests, match[1])
			}
		}
		shared = shared || len(tests) == before || goSuiteMethod.MatchString(source)
	}
	return tests, shared
}

// goCrash is a package whose process ended in one of the culprits, before its other tests had run.
type goCrash struct {
	importPath, dir string
	culprits        [][]string
}

// pastCrashes adds the tests that crashes kept from running. Where it cannot, the result is unexplained, which no quarantine excuses.
func (a *attempt) pastCrashes(ctx context.Context, result Result) (Result, error) {
	crashes := result.crashed
	if len(crashes) == 0 {
		return result, nil
	}
	var all findings
	all.merge(&findings{tests: result.Tests})
	for _, crash := range crashes {
		complete, err := a.restOfPackage(ctx, crash, &all)
		if err != nil && ctx.Err() != nil {
			return unchecked(), err
		}
		result.Unexplained = result.Unexplained || !complete
	}
	result.Tests, result.crashed = all.tests, nil
	return result, nil
}

// restOfPackage runs a package again without the tests that crashed, until it ends by itself.
func (a *attempt) restOfPackage(ctx context.Context, crash goCrash, all *findings) (complete bool, err error) {
	again := *a
	again.options.Progress = nil
	again.options.Only = slices.DeleteFunc(slices.Clone(a.options.Only), func(file string) bool { return path.Dir(file) != crash.dir })
	if len(again.options.Only) == 0 {
		again.options.Only = glob(a.place.root, path.Join(crash.dir, "*_test.go"))
	}
	var skipped []string
	started := time.Now()
	for range maxGoReruns {
		before := len(skipped)
		for _, culprit := range crash.culprits {
			if pattern := goTestPattern(culprit); !slices.Contains(skipped, pattern) {
				skipped = append(skipped, pattern)
			}
		}
		late := a.options.Timeout > 0 && time.Since(started) > a.options.Timeout
		if late || len(skipped) == before || len(again.options.Only) == 0 {
			break
		}
		again.goSkip = strings.Join(skipped, "|")
		rest, err := again.adapting(ctx)
		if err != nil {
			return false, err
		}
		all.merge(&findings{tests: slices.DeleteFunc(rest.Tests, func(test Test) bool { return test.Group != crash.importPath })})
		at := slices.IndexFunc(rest.crashed, func(c goCrash) bool { return c.importPath == crash.importPath })
		if at < 0 {
			return rest.Named && !rest.Unexplained && !slices.Contains(rest.Unbuilt, crash.dir), nil
		}
		crash = rest.crashed[at]
	}
	return false, nil
}

// goTestPattern matches one test or subtest, as -skip reads it.
func goTestPattern(names []string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, "^"+regexp.QuoteMeta(name)+"$")
	}
	return strings.Join(parts, "/")
}
