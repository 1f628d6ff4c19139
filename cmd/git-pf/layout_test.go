package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layout holds the tables of ARCHITECTURE.md: the layers from the top down, and the features that each feature uses.
type layout struct {
	rows [][]string
	uses map[string][]string
}

func readLayout(t *testing.T) layout {
	l := layout{uses: map[string][]string{}}
	page, err := os.ReadFile("../../ARCHITECTURE.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| (`[^|]*)").FindAllStringSubmatch(string(page), -1) {
		l.rows = append(l.rows, strings.Fields(strings.NewReplacer("`", "", "/", "").Replace(row[1])))
	}
	_, features, _ := strings.Cut(string(page), "| Feature |")
	features, _, _ = strings.Cut(features, "\n\n")
	for _, row := range regexp.MustCompile(`(?m)^\| (\w+) \|[^|]*\|([^|]*)`).FindAllStringSubmatch(features, -1) {
		l.uses[row[1]] = strings.Fields(row[2])
	}
	return l
}

type goPackage struct {
	ImportPath, Dir  string
	Imports, GoFiles []string
}

// family is a package's first folder, counted from internal/ if it is in there.
func family(importPath string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(importPath, "gitpf/"), "internal/"), "/")
	return name
}

func (l layout) row(importPath string) int {
	return slices.IndexFunc(l.rows, func(row []string) bool { return slices.Contains(row, family(importPath)) })
}

func isOurs(importPath string) bool { return strings.HasPrefix(importPath, "gitpf/") }

// linkedPackages lists those of ours that the program is built from.
func linkedPackages(t *testing.T) []goPackage {
	listing, err := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,Imports,GoFiles", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []goPackage
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if isOurs(p.ImportPath) {
			packages = append(packages, p)
		}
	}
	if len(packages) == 0 {
		t.Fatal("go list found none of our packages")
	}
	return packages
}

func TestLayout(t *testing.T) {
	t.Parallel()
	l := readLayout(t)
	for _, p := range linkedPackages(t) {
		if l.row(p.ImportPath) < 0 {
			t.Errorf("%s is in no row of ARCHITECTURE.md", p.ImportPath)
		}
		for _, imported := range p.Imports {
			if why := l.whyNotImport(p.ImportPath, imported); why != "" {
				t.Errorf("%s imports %s, but %s", p.ImportPath, imported, why)
			}
		}
		checkCalls(t, p)
	}
}

func (l layout) whyNotImport(importer, imported string) string {
	from, to := family(importer), family(imported)
	startsPrograms := imported == "os/exec" || imported == "gitpf/internal/process"
	switch {
	case isOurs(imported) && l.row(to) >= 0 && l.row(to) < l.row(from):
		return "imports point down"
	case isOurs(imported) && l.row(from) == l.row("gitstate") && l.row(to) == l.row(from) && from != to && from != "branching":
		return "of the top-level packages only branching builds on the others"
	case isOurs(imported) && from != to && l.row(from) == l.row("flow") && l.row(to) == l.row(from) && !slices.Contains(l.uses[from], to):
		return "the table of features does not say so"
	case from == "gate" && slices.Contains([]string{"os", "io", "context"}, imported):
		return "a gate only judges"
	case from == "ui" && imported == "gitpf/internal/project":
		return "ui prints what it is given"
	case strings.HasPrefix(imported, "github.com/urfave/cli") && l.row(from) != l.row("cli"):
		return "flags end in cli"
	case startsPrograms && !slices.Contains(strings.Fields("gitstate process testrun agents githooks commitlint signin forge"), from):
		return "it is not one of the packages that start programs"
	}
	return ""
}

func checkCalls(t *testing.T, p goPackage) {
	startsGit := regexp.MustCompile(`(exec\.\w+\((\w+, )?|\[\]string\{|Shell\()"git(\.exe)?[" ].*`)
	asksRepository := regexp.MustCompile(`\.Repo\.\w+\(|gitstate\.Open\w*\(`)
	for _, name := range p.GoFiles {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		canStart := bytes.Contains(source, []byte(`"os/exec"`)) || bytes.Contains(source, []byte(`"gitpf/internal/process"`))
		if call := startsGit.Find(source); call != nil && canStart && family(p.ImportPath) != "gitstate" {
			t.Errorf("%s/%s has %s, but only gitstate runs git", p.ImportPath, name, call)
		}
		if call := asksRepository.Find(source); call != nil && family(p.ImportPath) == "cli" {
			t.Errorf("%s/%s has %s…), but cli holds no logic", p.ImportPath, name, call)
		}
	}
}
