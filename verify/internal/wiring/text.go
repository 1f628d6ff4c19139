package wiring

import (
	"iter"
	"path"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/planyaml"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// stem is what other code calls a file: its name without endings, or an index's folder.
func stem(name string) string {
	base, _, _ := strings.Cut(path.Base(name), ".")
	if terms.OneOf(base, "index mod __init__ route +server") {
		return path.Base(path.Dir(name))
	}
	return base
}

// excerpt makes a plan's text one short line.
func excerpt(text string) string { return planyaml.OneLine(text, planyaml.LongestExcerpt) }

// codeLines yields the numbered lines that do not start as comments. It parses nothing.
func codeLines(file *syntax.File) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number := 1; number <= file.LineCount(); number++ {
			if line := strings.TrimSpace(file.Line(number)); !isComment(line) && !yield(number, line) {
				return
			}
		}
	}
}

func isComment(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return strings.HasPrefix(first, "//") || strings.HasPrefix(first, "/*") || first == "#" || first == "*" || first == "--"
}

// These match a string too, so that a marker inside one starts no comment.
const stringLiteral = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`

var (
	slashComments = lazy.Regexp(stringLiteral + `://|//.*|(?s:/\*.*?\*/|<!--.*?-->)`)
	hashComments  = lazy.Regexp(stringLiteral + `(?m:(?:^|[ \t])#.*)`)
	dashComments  = lazy.Regexp(stringLiteral + `--.*|(?s:/\*.*?\*/)`)
	tagComments   = lazy.Regexp(`(?s)<!--.*?-->`)
)

func commentsOf(name string) lazy.Regexp {
	switch language := syntax.LanguageOf(name); {
	case language.Has(syntax.HashComments), terms.OneOf(path.Base(name), "Makefile Dockerfile Gemfile Rakefile CMakeLists.txt"):
		return hashComments
	case language.Has(syntax.Grammar | syntax.SlashComments):
		return slashComments
	case language.Has(syntax.DashComments):
		return dashComments
	case language.Has(syntax.TagComments):
		return tagComments
	}
	return ""
}

// code returns a file's text without comments and docstrings. Each import is put on
// one line, since a pattern cannot know where a formatter will wrap it.
func code(file *syntax.File) string {
	if file.Root() == nil {
		comments := commentsOf(file.Path)
		if comments == "" {
			return file.Text
		}
		return comments.ReplaceAllStringFunc(file.Text, func(match string) string {
			if strings.ContainsAny(match[:1], `"':`) {
				return match
			}
			return " "
		})
	}
	text := []byte(file.Text)
	for node := range file.Root().All(syntax.Comment, syntax.String, syntax.Import) {
		if node.Is(syntax.String) && !node.IsDocstring() {
			continue
		}
		for at := node.Start; at < node.End; at++ {
			if node.Is(syntax.Import) == (text[at] == '\n') {
				text[at] = ' '
			}
		}
	}
	return string(text)
}
