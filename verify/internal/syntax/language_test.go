package syntax

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gitpf/verify/internal/terms"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// namesLanguage tells an identifier with a language's name in it, and a string that is a name or lists an ending.
func namesLanguage(l Language, kind token.Token, text string) bool {
	if kind == token.IDENT {
		return len(l.name) > 1 && slices.Contains(terms.Words(text), strings.ToLower(l.name))
	}
	text, _ = strconv.Unquote(text)
	return kind == token.STRING && l.name != "" && (text == l.name || terms.AnyOf(strings.Fields(text), l.endings))
}

func TestNoRuleNamesALanguage(t *testing.T) {
	files, _ := filepath.Glob("../*/*.go")
	if len(files) == 0 {
		t.Fatal("no files were found")
	}
	all := languages()
	for _, name := range files {
		if filepath.Base(filepath.Dir(name)) == "syntax" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		var source scanner.Scanner
		data := read(t, name)
		source.Init(token.NewFileSet().AddFile(name, -1, len(data)), data, nil, 0)
		for _, kind, text := source.Scan(); kind != token.EOF; _, kind, text = source.Scan() {
			for _, language := range all {
				// A call of sync.WaitGroup's Go names nothing.
				if text != "Go" && namesLanguage(language, kind, text) {
					t.Errorf("%s: %s names %s: give the language a trait that says what is meant", name, text, language.name)
				}
			}
		}
	}
}

func TestAnEndingHasOneLanguageAndTheDocsListTheParsedOnes(t *testing.T) {
	docs := strings.NewReplacer(",", " ", ".", " ").Replace(string(read(t, "../../../docs/check.md")))
	for _, language := range languages() {
		endings := language.endings
		for _, some := range language.some {
			endings += " " + some
		}
		for ending := range strings.FieldsSeq(endings) {
			if found := LanguageOf("A" + strings.ToUpper(ending)); found.endings != language.endings {
				t.Errorf("%s belongs to %q and to %q", ending, found.name, language.name)
			}
		}
		if language.grammar != nil && !terms.OneOf(language.name, docs) {
			t.Errorf("docs/check.md does not list %s", language.name)
		}
	}
}
