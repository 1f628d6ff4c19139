package main

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const module = "gitpf/"

// source is the program's code, with its types.
type source struct {
	root     string
	packages []*packages.Package
	// comments are by the position of the name that they describe.
	comments map[token.Pos]string
	// faults are what the code has and the reference cannot explain, and the other way round.
	faults []error
}

func load(root string) (*source, error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: mode}, "./internal/...", "./verify/...", "./gitstate", "./branching", "./commits")
	s := &source{root: root, comments: map[token.Pos]string{}}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			err = errors.Join(err, p.Errors[0])
		}
		if !strings.Contains(p.PkgPath, "/testkit") && !strings.HasSuffix(p.PkgPath, "/generate") {
			s.packages = append(s.packages, p)
			for _, file := range p.Syntax {
				ast.Inspect(file, s.keepComment)
			}
		}
	}
	return s, err
}

func (s *source) keepComment(node ast.Node) bool {
	keep := func(doc, beside *ast.CommentGroup, names ...*ast.Ident) {
		if text := strings.Join(strings.Fields(doc.Text()+beside.Text()), " "); text != "" && len(names) > 0 {
			s.comments[names[0].Pos()] = text
		}
	}
	switch n := node.(type) {
	case *ast.Field:
		keep(n.Doc, n.Comment, n.Names...)
	case *ast.ValueSpec:
		keep(n.Doc, n.Comment, n.Names...)
	case *ast.TypeSpec:
		keep(n.Doc, n.Comment, n.Name)
	case *ast.GenDecl:
		if n.Tok == token.TYPE && !n.Lparen.IsValid() {
			keep(n.Doc, nil, n.Specs[0].(*ast.TypeSpec).Name)
		}
	}
	return true
}

func (s *source) pkg(path string) *packages.Package {
	return s.packages[slices.IndexFunc(s.packages, func(p *packages.Package) bool { return p.PkgPath == module+path })]
}

func (s *source) named(path, name string) *types.Named {
	return s.pkg(path).Types.Scope().Lookup(name).Type().(*types.Named)
}

// values lists the string constants of a type.
func values(of *types.Named) (found []*types.Const) {
	scope := of.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(c.Type(), of) && textOf(c.Val()) != "" {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b *types.Const) int {
		return strings.Compare(textOf(a.Val()), textOf(b.Val()))
	})
	return found
}

// textOf is "" for all but a constant string.
func textOf(value constant.Value) string {
	if value == nil || value.Kind() != constant.String {
		return ""
	}
	return constant.StringVal(value)
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
