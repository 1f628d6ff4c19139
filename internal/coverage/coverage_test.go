package coverage

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		full := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(full), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(full, []byte(strings.ReplaceAll(content, "$ROOT", root)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func lcov(file string) string { return "TN:\nSF:" + file + "\nDA:1,3\nDA:2,0\nend_of_record\n" }

func cobertura(file string, sources ...string) string {
	roots := ""
	for _, source := range sources {
		roots += "<source>" + source + "</source>"
	}
	return `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE coverage SYSTEM "coverage-04.dtd"><coverage line-rate="0.5"><sources>` + roots +
		`</sources><packages><package><classes><class filename="` + file +
		`"><lines><line number="1" hits="3"/><line number="2" hits="0"/></lines></class></classes></package></packages></coverage>`
}

func isC(path string) bool { return strings.HasSuffix(path, ".c") }

func TestReports(t *testing.T) {
	const top, nested, none = "map[src/a.c:{[1] [2]}]", "map[pkg/src/a.c:{[1] [2]}]", "map[]"
	type files = map[string]string
	for name, test := range map[string]struct {
		dir           string
		reports       files
		want, problem string
	}{
		"absolute":            {reports: files{"build/all.info": lcov("$ROOT/pkg/../src/a.c")}, want: top},
		"relative":            {reports: files{"coverage/lcov.info": lcov("./src/a.c")}, want: top},
		"from a build folder": {reports: files{"build/a.lcov": lcov("../src/a.c")}, want: top},
		"in a package":        {reports: files{"pkg/coverage/lcov.info": lcov("src/a.c")}, want: nested},
		"out of a package":    {dir: "pkg", reports: files{"coverage/lcov.info": lcov("src/a.c")}, want: nested},
		"as Windows saves":    {reports: files{"lcov.info": "\ufeff" + strings.ReplaceAll(lcov(`src\a.c`), "\n", "\r\n")}, want: top},
		"elsewhere":           {reports: files{"lcov.info": lcov("/other/src/a.c") + lcov("../src/a.c") + lcov("b.go")}, want: none},
		"merged":              {reports: files{"a.info": lcov("src/a.c"), "b.info": "SF:src/a.c\nDA:1,0\nDA:2,1e+10,sum\nend_of_record"}, want: "map[src/a.c:{[1 2] []}]"},
		"a source":            {reports: files{"coverage.xml": cobertura("a.c", "/other", "$ROOT/pkg/src")}, want: nested},
		"a relative source":   {reports: files{"build/coverage.xml": cobertura("src/a.c", ".")}, want: top},
		"the top as a source": {reports: files{"x/coverage.cobertura.xml": cobertura(".$ROOT/src/a.c", "/")}, want: top},
		"no source":           {reports: files{"cov.xml": cobertura("src/a.c")}, want: top},
		"in two sources":      {reports: files{"cov.xml": cobertura("a.c", "$ROOT/src", "$ROOT/pkg/src")}, want: none},
		"other formats":       {reports: files{"coverage.xml": `<coverage generated="1"><line num="1"/></coverage>`, "make.info": "This is make.info"}, want: none},
		"cut short":           {reports: files{"a.info": lcov("src/a.c"), "b.info": "SF:src/a.c\nDA:1,0\n"}, want: none, problem: "b.info cannot be read: it is cut short"},
		"cut XML":             {reports: files{"cov.xml": strings.TrimSuffix(cobertura("src/a.c"), "</coverage>")}, want: none, problem: "unexpected EOF"},
		"no number":           {reports: files{"a.info": "SF:src/a.c\nDA:x\nend_of_record\n"}, want: none, problem: "no line and count"},
	} {
		root := t.TempDir()
		write(t, root, files{"src/a.c": "", "pkg/src/a.c": "", "b.go": ""})
		watch := Start(root)
		write(t, root, test.reports)
		found := watch.Read(test.dir, isC)
		if got := fmt.Sprint(found.Files); got != test.want || !strings.Contains(found.Problem, test.problem) || test.problem == "" && found.Problem != "" {
			t.Errorf("%s: got %s, %q", name, got, found.Problem)
		}
	}
}

func TestOnlyWhatTheRunWroteCounts(t *testing.T) {
	root := t.TempDir()
	old := lcov("a.c")
	write(t, root, map[string]string{"a.c": "", "kept.info": old, "touched.info": old, "rewritten.info": old})
	for _, name := range []string{"touched.info", "rewritten.info"} {
		if err := os.Chtimes(filepath.Join(root, name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	watch := Start(root)
	write(t, root, map[string]string{"touched.info": old, "copied.info": old, "rewritten.info": "SF:a.c\nDA:7,1\nend_of_record\n"})
	if got := fmt.Sprint(watch.Read("", isC)); got != "{[rewritten.info] map[a.c:{[7] []}] }" {
		t.Error(got)
	}
}

func TestAHugeReportIsNotRead(t *testing.T) {
	root := t.TempDir()
	watch := Start(root)
	write(t, root, map[string]string{"a.c": "", "a.info": lcov("a.c")})
	if err := os.Truncate(filepath.Join(root, "a.info"), maxBytes+1); err != nil {
		t.Fatal(err)
	}
	if found := watch.Read("", isC); found.Files != nil || !strings.Contains(found.Problem, "over 128 MB") {
		t.Error(found)
	}
}
