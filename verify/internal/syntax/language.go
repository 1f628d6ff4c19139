package syntax

import (
	"cmp"
	"path"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"gitpf/internal/lazy"
)

// languages are functions, so that none is built at start-up.
func languages() []Language {
	return []Language{
		golang(), javascript(), typescript(), tsx(), python(), rust(), java(), kotlin(), ruby(), php(), plainC(), cpp(),
		csharp(), swift(), dart(), scala(), shell(), component(), elixirScript(), others(),
	}
}

// Language is all that the rules know of one language. They cannot ask which one it is.
// Any field but endings may be left out. Lists of words have spaces between them.
type Language struct {
	name, endings string
	traits        Trait
	// some gives more traits to the files with certain endings.
	some map[Trait]string

	grammar func() unsafe.Pointer
	// roles lists each role's node kinds beyond the commonRoles, and literals the words that the grammar takes for identifiers.
	roles    map[Role]string
	literals map[string]Role
	// mask overwrites, in a copy of the text, what the grammar would not take. Nodes still give the file's own text.
	mask func(f *File, text []byte)
	// dissolves tells a node whose children are to take its place.
	dissolves func(kind, parent string) bool
	// refine gives a node the role or the field that its kind alone does not tell.
	refine func(*Node)
	// complete and completeCall add what the grammar's fields do not tell.
	complete     func(*Function)
	completeCall func(*Call)
	// isLayout tells what a formatter may add or take out.
	isLayout Sign[*Node]
	*table

	Tests   Tests
	Probing Probing
	// runsAs names the language whose runners load this one too.
	runsAs string
	// Loads gives the paths, or globs, of the files that a node may import or embed.
	Loads func(*Node) []string
	// Parser gives the shell command with which the language's own parser judges a file, or "". Its first word is the program.
	Parser func(f *File, quotedPath string) string
	// Drop is how a statement that is one call is taken out. By default it becomes ";".
	Drop Edit

	Generated    []string // how the names of generated files end
	LoadedByName string   // the files whose functions a tool calls
	Keywords     string   // what starts a line and is no bare call
	Logs         string   // the plain calls that only log
	FormActions  string   // the routes that are empty where there is no form to show
	// Manifests tell, by the first that is found above a file, whether its package is published.
	Manifests []Manifest

	IsRoute     Sign[*Function] // by its name and parameters, without a mark
	IsGuard     Sign[*Node]     // what lies in it is built only for tests, or on some platforms
	IsDirective Sign[*Node]     // a comment that a tool obeys
	IsErased    Sign[*Node]     // it is a type, which no run can see
	IsInert     Sign[*File]     // it only declares types, or is not built on this platform
	IsEntry     Sign[*File]     // it is loaded as a program or a page
	// Reach says whether all of a function's callers would name it in this repository, and whether
	// it is exported. Its head is the text before its body. By default a private function is judged.
	Reach func(f *Function, head string, inEntry bool) (judged, exported bool)
	// Column returns what matches a line that declares a column, if the text has tables.
	Column func(text string) lazy.Regexp
}

// Sign is a test that a language may leave out.
type Sign[T any] func(T) bool

// Of is false without a test.
func (s Sign[T]) Of(thing T) bool { return s != nil && s(thing) }

// Edit replaces code with its text or, if it has a closing text, wraps it.
type Edit struct{ Text, Closing string }

// Manifest is a file that describes a package.
type Manifest struct {
	Name      string
	Publishes func(text string) bool
}

// Has reports whether the language has any of the traits.
func (l *Language) Has(traits Trait) bool { return l.traits&traits != 0 }

// Family is the same for the languages that one runner loads.
func (l *Language) Family() string { return cmp.Or(l.runsAs, l.name) }

// LanguageOf goes by a file's ending. For one that is not known it gives a language without traits.
func LanguageOf(name string) *Language {
	return cmp.Or(byEnding()[strings.ToLower(path.Ext(name))], &unknown)
}

var unknown Language

var byEnding = sync.OnceValue(func() map[string]*Language {
	found := map[string]*Language{}
	for _, language := range languages() {
		if language.grammar != nil {
			language.traits, language.table = language.traits|Grammar, &table{}
		}
		give := func(traits Trait, endings string) {
			for ending := range strings.FieldsSeq(endings) {
				if found[ending] == nil {
					found[ending] = new(language)
				}
				found[ending].traits |= traits
			}
		}
		give(0, language.endings)
		for traits, endings := range language.some {
			give(traits, endings)
		}
	}
	return found
})

// table is a grammar once it is loaded.
type table struct {
	load    sync.Once
	loaded  unsafe.Pointer
	symbols []symbol
	fields  []string
}

type symbol struct {
	kind  string
	role  Role
	named bool
}

func (l *Language) sitter() unsafe.Pointer {
	l.load.Do(func() {
		l.loaded = l.grammar()
		names := sitter.NewLanguage(l.loaded)
		roles := map[string]Role{}
		for _, listed := range []map[Role]string{commonRoles(), l.roles} {
			for role, kinds := range listed {
				for kind := range strings.FieldsSeq(kinds) {
					roles[kind] = role
				}
			}
		}
		l.symbols = make([]symbol, names.SymbolCount())
		for id := range l.symbols {
			entry := symbol{kind: names.SymbolName(sitter.Symbol(id)), named: names.SymbolType(sitter.Symbol(id)) == sitter.SymbolTypeRegular}
			// Keywords may share a name with the nodes that they start.
			if entry.named {
				entry.role = roles[entry.kind]
			}
			l.symbols[id] = entry
		}
		l.fields = make([]string, fieldCount(l.loaded)+1)
		for id := 1; id < len(l.fields); id++ {
			l.fields[id] = names.FieldName(id)
		}
		l.fields = append(l.fields, strings.Fields(modelFields)...)
	})
	return l.loaded
}

func (t *table) kindOf(symbol uint16) string {
	if int(symbol) < len(t.symbols) {
		return t.symbols[symbol].kind
	}
	return "ERROR"
}
