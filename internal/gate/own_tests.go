package gate

import (
	"errors"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/testrun"
)

const maxSourceSize = 2 << 20

// ownTests knows which tests the story added or changed.
type ownTests struct {
	files []testFile
	// production is set when the story also changed source that is no test.
	production bool
}

type testFile struct {
	path     string
	old, new string
}

func (c Case) ownTests() (ownTests, error) {
	var own ownTests
	for _, change := range c.Files {
		isTest := c.isTestPath(change.Path())
		if !isTest && !isSource(change.Path()) {
			continue
		}
		file := testFile{path: change.Path()}
		var oldErr, newErr error
		file.old, oldErr = c.text(change.Old)
		file.new, newErr = c.text(change.New)
		if err := errors.Join(oldErr, newErr); err != nil {
			return own, err
		}
		own.production = own.production || !isTest
		// Rust keeps tests beside the code.
		if change.New.Path != "" && (isTest || strings.HasSuffix(file.path, ".rs") && strings.Contains(file.new, "test]")) {
			own.files = append(own.files, file)
		}
	}
	return own, nil
}

func (c Case) text(file gitstate.File) (string, error) {
	if !file.IsRegular() {
		return "", nil
	}
	data, err := c.Repo.Blob(string(file.ID), maxSourceSize)
	if errors.Is(err, gitstate.ErrTooLarge) {
		return "", nil
	}
	return string(data), err
}

func (c Case) isTestPath(name string) bool {
	for _, suite := range c.Config.Test.AllSuites() {
		for word := range strings.FieldsSeq(suite.Command) {
			if path.Join(suite.Dir, strings.Trim(word, `"';`)) == name {
				return true
			}
		}
	}
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	if slices.ContainsFunc([]string{"Test", "Tests", "Spec", "IT"}, func(suffix string) bool { return strings.HasSuffix(stem, suffix) }) {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._- ", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("test tests spec specs testdata conftest fixtures snapshots e2e t bats"), word)
	})
}

func (o ownTests) none() bool { return len(o.files) == 0 }

func (o ownTests) supportOnly() bool { return !o.production }

// amongUnbuilt reports whether a build failure can be put down to the story's tests.
func (o ownTests) amongUnbuilt(unbuilt []string) bool {
	return len(unbuilt) == 0 || slices.ContainsFunc(o.files, func(file testFile) bool {
		return slices.Contains(unbuilt, file.path) || slices.Contains(unbuilt, path.Dir(file.path))
	})
}

// touches reports whether the story added or changed a test.
func (o ownTests) touches(test testrun.Test) bool {
	return slices.ContainsFunc(o.files, func(file testFile) bool {
		name, declared := file.declares(test)
		return test.File == file.path && file.old == "" || declared && block(file.old, name) != block(file.new, name)
	})
}

// added reports whether a test is new, rather than changed or moved.
func (o ownTests) added(test testrun.Test) bool {
	return slices.ContainsFunc(o.files, func(file testFile) bool {
		name, declared := file.declares(test)
		return declared && !slices.ContainsFunc(o.files, func(other testFile) bool { return block(other.old, name) != "" })
	})
}

// declares returns the innermost part of a test's name that the file spells out.
func (f testFile) declares(test testrun.Test) (string, bool) {
	if test.File != "" && test.File != f.path {
		return "", false
	}
	for _, name := range slices.Backward(test.Path) {
		if block(f.new, name) != "" {
			return name, true
		}
	}
	return "", false
}

// block returns the words of the first line that declares name, and of the lines indented below it.
func block(text, name string) string {
	var words []string
	depth := -1
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case depth < 0 && declaresName(line, name):
			depth = indent
		case depth < 0 || strings.TrimSpace(line) == "":
			continue
		case indent <= depth:
			return strings.Join(words, " ")
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}

func declaresName(line, name string) bool {
	forms := []string{" " + name + "(", `"` + name + `"`, "'" + name + "'", "`" + name + "`"}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(line, form) })
}
