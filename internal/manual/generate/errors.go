package main

import (
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"gitpf/internal/refusal"
)

const codesFile = "internal/refusal/codes.txt"

var (
	errorCode    = regexp.MustCompile(`^[A-Z][A-Z_]+$`)
	constructors = map[string]refusal.Kind{module + "internal/refusal.New": refusal.Refused, module + "internal/refusal.CannotCheck": refusal.Unchecked}
)

// statuses has the exit statuses of each code.
type statuses map[string]map[string]bool

func (all statuses) add(code string, kind refusal.Kind) {
	if all[code] == nil {
		all[code] = map[string]bool{}
	}
	all[code][fmt.Sprint(int(kind))] = true
}

func (s *source) errorsPage() string {
	all, usage := statuses{}, refusal.BadUsage("")
	all.add(usage.Code, usage.Kind)
	for _, p := range s.packages {
		for _, file := range p.Syntax {
			all.gather(p, file)
		}
	}
	text, _ := os.ReadFile(filepath.Join(s.root, codesFile))
	meanings := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if name, meaning, _ := strings.Cut(strings.TrimSpace(line), " "); errorCode.MatchString(name) {
			// A code that is put together, as "UNKNOWN_" + kind, is known only by its start.
			if start := name[:strings.Index(name, "_")+1]; all[name] == nil && all[start] != nil {
				all[name] = all[start]
			}
			if meanings[name] = meaning; all[name] == nil {
				s.fault("%s has %s, which nothing gives", codesFile, name)
			}
		}
	}
	maps.DeleteFunc(all, func(name string, _ map[string]bool) bool { return strings.HasSuffix(name, "_") })
	var rows [][]string
	for _, name := range sortedKeys(all) {
		if meanings[name] == "" {
			s.fault("the error code %s needs a line in %s", name, codesFile)
		}
		rows = append(rows, []string{code(name), strings.Join(sortedKeys(all[name]), " or "), meanings[name]})
	}
	return page("errors.md", "codes", table("Code | Status | Meaning", rows))
}

// gather finds the refusals that a file makes. One whose code is a variable may have any code that the file's functions name elsewhere.
func (all statuses) gather(p *packages.Package, file *ast.File) {
	var loose []string
	var varies refusal.Kind
	direct := map[ast.Node]bool{}
	for _, declared := range file.Decls {
		_, inFunction := declared.(*ast.FuncDecl)
		for node := range ast.Preorder(declared) {
			expr, _ := node.(ast.Expr)
			if name := textOf(p.TypesInfo.Types[expr].Value); inFunction && errorCode.MatchString(name) && !direct[node] {
				loose = append(loose, name)
			}
			call, isCall := node.(*ast.CallExpr)
			if !isCall || typeutil.StaticCallee(p.TypesInfo, call) == nil {
				continue
			}
			if kind := constructors[typeutil.StaticCallee(p.TypesInfo, call).FullName()]; kind != 0 {
				direct[call.Args[0]] = true
				if name := textOf(p.TypesInfo.Types[call.Args[0]].Value); name != "" {
					all.add(name, kind)
				} else {
					varies = kind
				}
			}
		}
	}
	if varies != 0 {
		for _, name := range loose {
			all.add(name, varies)
		}
	}
}
