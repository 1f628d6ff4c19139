package syntax

import (
	"path"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Role is what a node is in the model that all languages share.
type Role uint8

// The roles. Most nodes have none.
const (
	Other Role = iota
	// FunctionRole is a declared function, method or constructor.
	FunctionRole
	// Lambda is an anonymous function, closure or block argument.
	Lambda
	// ClassRole is a class, interface, trait, impl block, struct or module.
	ClassRole
	Parameters
	Block
	// CallRole also covers "new" and macros.
	CallRole
	Arguments
	Member
	Annotation
	Import
	Comment

	Return
	Throw
	// Assert is an assert statement. Assertions that are calls have CallRole.
	Assert
	If
	Switch
	Loop
	Try
	Catch
	// Assignment also covers declarations with a value.
	Assignment
	// Binary is an arithmetic, logical or comparing operation.
	Binary
	// Wrapper only holds another node, as parentheses or an expression statement do.
	Wrapper
	// NoOp is "pass", "..." or an empty statement.
	NoOp

	Identifier
	// Self is "this" or "self", where the grammar tells it from an identifier.
	Self
	String
	Number
	Boolean
	Null
	// Collection is a list, map, tuple or struct literal.
	Collection
	// Element is a JSX element.
	Element
)

// Language is a grammar, and the table that maps its nodes to roles.
type Language struct {
	Name    string
	endings string
	grammar func() unsafe.Pointer
	// roles lists each role's node kinds, with spaces between them.
	roles map[Role]string

	load    sync.Once
	loaded  *sitter.Language
	symbols []symbol
	fields  []string
}

type symbol struct {
	kind  string
	role  Role
	named bool
}

// LanguageOf returns the language of a file, or nil if no grammar reads it.
func LanguageOf(name string) *Language {
	ending := strings.ToLower(path.Ext(name))
	if ending == "" {
		return nil
	}
	for _, language := range languages() {
		if strings.Contains(language.endings+" ", ending+" ") {
			return language
		}
	}
	return nil
}

func (l *Language) sitter() *sitter.Language {
	l.load.Do(func() {
		l.loaded = sitter.NewLanguage(l.grammar())
		roles := map[string]Role{}
		for role, kinds := range l.roles {
			for kind := range strings.FieldsSeq(kinds) {
				roles[kind] = role
			}
		}
		l.symbols = make([]symbol, l.loaded.NodeKindCount())
		for id := range l.symbols {
			entry := symbol{kind: l.loaded.NodeKindForId(uint16(id)), named: l.loaded.NodeKindIsNamed(uint16(id))}
			// Keywords may share a name with the nodes that they start.
			if entry.named {
				entry.role = roles[entry.kind]
			}
			l.symbols[id] = entry
		}
		l.fields = make([]string, l.loaded.FieldCount()+1)
		for id := 1; id < len(l.fields); id++ {
			l.fields[id] = l.loaded.FieldNameForId(uint16(id))
		}
	})
	return l.loaded
}
