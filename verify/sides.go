package verify

import (
	"path"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/sides"
	"gitpf/verify/internal/syntax"
)

// Part is a changed file with its side. With none of Test, Inline and Code it is prose,
// or only its comments, docstrings or layout changed.
type Part struct {
	FileChange
	// Test means that the whole file is on the test side, and Inline that the tests among its code changed.
	Test, Inline bool
	Code         bool
	// Inert is code that no test can be expected to run: manifests, lock files, CI files, agents' hooks, type declarations, another platform's files.
	Inert bool
}

func (f FileChange) paths() review.Paths { return review.Paths{Old: f.OldPath, New: f.NewPath} }

// Split gives each changed file its side. One that the product loads is code, whatever its folder says.
func Split(change Change) ([]Part, error) {
	repo := review.NewRepository(change.Source)
	files, parts := make([]review.Paths, len(change.Files)), make([]Part, len(change.Files))
	for i, file := range change.Files {
		files[i] = file.paths()
	}
	for i, side := range sides.Split(repo, files) {
		parts[i] = Part{change.Files[i], side.Test, side.Inline, side.Code, side.Inert}
	}
	return parts, repo.Err()
}

// WithInlineTests joins the code of one version of a file with the inline tests of another. Either may be nil.
func WithInlineTests(path string, code, tests []byte) []byte {
	return sides.WithInlineTests(path, code, tests)
}

// Renamed maps to their new names the identifiers that the code side renames throughout.
func Renamed(change Change) (map[string]string, error) {
	parts, err := Split(change)
	if err != nil {
		return nil, err
	}
	var code []review.Paths
	for _, part := range parts {
		if part.Code {
			code = append(code, part.paths())
		}
	}
	repo := review.NewRepository(change.Source)
	renamed := sides.Renamed(repo, code)
	return renamed, repo.Err()
}

// Rename gives a file's identifiers their new names.
func Rename(path string, data []byte, names map[string]string) []byte {
	return sides.Rename(path, data, names)
}

// Language is the same for the files that one runner loads. Where there is no grammar it is the ending.
func Language(name string) string {
	if language := syntax.LanguageOf(name); language.Has(syntax.Grammar) {
		return language.Family()
	}
	return strings.ToLower(path.Ext(name))
}

// WithoutComments gives a file's text with its comments and docstrings blanked, where there is a grammar. Lines keep their numbers.
func WithoutComments(path string, data []byte) string {
	file, _ := review.Decode(path, data)
	if file == nil || file.Root() == nil {
		return string(data)
	}
	text := []byte(file.Text)
	var blank func(parent *syntax.Node)
	blank = func(parent *syntax.Node) {
		for n := range parent.AllChildren() {
			if !n.Is(syntax.Comment) && !n.IsDocstring() {
				blank(n)
				continue
			}
			for at := n.Start; at < n.End; at++ {
				if text[at] != '\n' {
					text[at] = ' '
				}
			}
		}
	}
	blank(file.Root())
	return string(text)
}

// Declaration is a named function, method or class. Owner is a method's type.
type Declaration struct{ Owner, Name string }

// Declarations lists what a file declares outside its functions. It is empty where there is no grammar.
func Declarations(path string, data []byte) (declared []Declaration) {
	file, _ := review.Decode(path, data)
	file.Root().Walk(func(n *syntax.Node) bool {
		function := n.Function()
		switch {
		case function != nil && function.Name != "":
			declared = append(declared, Declaration{function.Owner, function.Name})
			return false
		case n.Is(syntax.ClassRole) && n.ClassName() != "":
			declared = append(declared, Declaration{Name: n.ClassName()})
		}
		return true
	})
	return declared
}

// ParserCommand gives a shell command with which the language's own parser judges a file, and that fails
// only for a syntax error. It is "" where the grammar sees no error, or there is no such command.
func ParserCommand(path string, data []byte) string {
	file, _ := review.Decode(path, data)
	if file == nil || file.Language.Parser == nil || !file.LooksMalformed() {
		return ""
	}
	command := file.Language.Parser(file, "'./"+strings.ReplaceAll(path, "'", `'\''`)+"'")
	if program, _, found := strings.Cut(command, " "); found {
		return "command -v " + program + " >/dev/null || exit 0; " + command
	}
	return ""
}

// MayHoldTests is IsTestPath, or a language that keeps tests beside the code, as Rust does.
func MayHoldTests(name string) bool {
	return IsTestPath(name) || syntax.LanguageOf(name).Has(syntax.InlineTests)
}
