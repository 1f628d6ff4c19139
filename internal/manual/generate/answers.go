package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// answers reads from the package cli which types each command prints under --json.
type answers struct {
	info   *types.Info
	bodies map[types.Object]*ast.BlockStmt
	of     map[string][]types.Type
}

func (s *source) answers() map[string][]types.Type {
	cli := s.pkg("internal/cli")
	a := answers{cli.TypesInfo, map[types.Object]*ast.BlockStmt{}, map[string][]types.Type{}}
	var app *ast.BlockStmt
	for _, file := range cli.Syntax {
		for _, declared := range file.Decls {
			function, ok := declared.(*ast.FuncDecl)
			switch {
			case !ok:
			case function.Name.Name == "app": // Left out of bodies, or help and demo would print all that any command does.
				app = function.Body
			case function.Name.Name != "Run":
				a.bodies[a.info.Defs[function.Name]] = function.Body
			}
		}
	}
	a.findCommands(app, "git pf", "")
	return a.of
}

// findCommands follows the functions that build the command tree. One that is told its command's name has it as its first argument.
func (a answers) findCommands(under ast.Node, parent, given string) {
	ast.Inspect(under, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpr:
			if body := a.bodies[a.info.Uses[nameOf(n.Fun)]]; body != nil && strings.HasSuffix(a.info.TypeOf(n).String(), "cli/v2.Command") && len(n.Args) > 0 {
				a.findCommands(body, parent, textOf(a.info.Types[n.Args[0]].Value))
			}
		case *ast.CompositeLit:
			kind := a.info.TypeOf(n).String()
			if strings.HasPrefix(kind, "[]") || !strings.HasSuffix(kind, "cli/v2.Command") && !strings.HasSuffix(kind, "cli/v2.App") {
				return true
			}
			a.readCommand(n, parent, given)
			return false
		}
		return true
	})
}

func (a answers) readCommand(literal *ast.CompositeLit, parent, given string) {
	fields := map[string]ast.Expr{}
	for _, element := range literal.Elts {
		pair := element.(*ast.KeyValueExpr)
		fields[nameOf(pair.Key).Name] = pair.Value
	}
	name := parent + " " + given
	if own := textOf(a.info.Types[fields["Name"]].Value); own == parent {
		name = parent
	} else if own != "" {
		name = parent + " " + own
	}
	if action := fields["Action"]; action != nil {
		a.of[name] = nil
		a.findPrints(action, name, map[types.Object]bool{})
	}
	if subcommands := fields["Subcommands"]; subcommands != nil {
		a.findCommands(subcommands, name, "")
	}
}

// findPrints follows every function that an action names, down to the generic ones that print a value as JSON.
func (a answers) findPrints(under ast.Node, command string, seen map[types.Object]bool) {
	for node := range ast.Preorder(under) {
		name, _ := node.(*ast.Ident)
		used := a.info.Uses[name]
		if instance := a.info.Instances[name]; instance.TypeArgs != nil && slices.Contains([]string{"show", "showIn", "JSON"}, used.Name()) {
			printed := instance.TypeArgs.At(0)
			if pointer, ok := printed.(*types.Pointer); ok {
				printed = pointer.Elem()
			}
			if !slices.Contains(a.of[command], types.Unalias(printed)) {
				a.of[command] = append(a.of[command], types.Unalias(printed))
			}
		} else if body := a.bodies[used]; body != nil && !seen[used] {
			seen[used] = true
			a.findPrints(body, command, seen)
		}
	}
}

func nameOf(expr ast.Expr) *ast.Ident {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := expr.(*ast.Ident)
	return name
}
