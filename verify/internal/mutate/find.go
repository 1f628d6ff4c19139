package mutate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// A longer line is data, and each of its mutants would keep a copy of it.
const longestLine = 400

// Find lists the mutants of a file's added lines, in document order.
func Find(file *review.File) (mutants []Mutant) {
	if added, _ := file.Counts(); added == 0 || file.IsTest() || !isProduction(file.Path) {
		return nil
	}
	file.New.Root().Walk(func(node *syntax.Node) bool {
		if isBesideThePoint(node) {
			return false
		}
		change, what := breakOf(node)
		if what == "" || !file.Added(node.Line()) || len(file.New.Line(node.Line())) > longestLine {
			return true
		}
		mutants = append(mutants, Mutant{
			Path: file.Path, Line: node.Line(), Description: what + where(node), edit: change,
			source: strings.Clone(strings.TrimSpace(file.New.Line(node.Line()))),
			start:  positionOf(file.New, node.Start), end: positionOf(file.New, node.End),
		})
		return true
	})
	return mutants
}

func isProduction(name string) bool {
	base := path.Base(name)
	return !strings.Contains(base, ".config.") && !strings.Contains(base, ".d.") &&
		base != "setup.py" && !syntax.LanguageOf(name).Has(syntax.OnlyDeclares|syntax.BuildScript)
}

// isBesideThePoint is true of code that tests are not expected to pin down.
func isBesideThePoint(node *syntax.Node) bool {
	switch {
	case node.Is(syntax.Comment, syntax.Import, syntax.Annotation, syntax.Assert), node.Kind() == "ERROR", node.Kind() == "literal_type":
		return true
	case node.Is(syntax.If):
		return strings.HasPrefix(node.Field("condition").Text(), "__name__")
	case node.Is(syntax.FunctionRole, syntax.ClassRole) && node.File.Has(syntax.InlineTests):
		return slices.ContainsFunc(node.Annotations(), node.Tests().IsInlineMark.Of)
	case node.Is(syntax.CallRole) || node.Kind() == "expression_statement":
		call, isCall := node.Call()
		return isCall && isLogging(call)
	}
	return false
}

func isLogging(call syntax.Call) bool {
	receiver := strings.ToLower(call.Receiver.Text())
	receiver = strings.TrimLeft(receiver[strings.LastIndexAny(receiver, ".>")+1:], "_$@")
	return terms.OneOf(receiver, "console log logger logging slog tracing") ||
		call.Receiver == nil && terms.OneOf(call.Name, call.Node.File.Language.Logs)
}

func where(node *syntax.Node) string {
	for outer := node.Enclosing(syntax.FunctionRole, syntax.Lambda); outer != nil; outer = outer.Enclosing(syntax.FunctionRole, syntax.Lambda) {
		if function := outer.Function(); function.Name != "" {
			return " in " + function.QualifiedName()
		}
	}
	return ""
}

// breakOf says how to break a node, and what to call that. It returns "" for most.
func breakOf(node *syntax.Node) (syntax.Edit, string) {
	switch {
	case !node.Named && node.Parent.Is(syntax.Binary):
		if other := opposite(node.Kind()); other != "" {
			return syntax.Edit{Text: other}, fmt.Sprintf("%q becomes %q", node.Kind(), other)
		}
	case node.Is(syntax.Boolean):
		flip := strings.NewReplacer("true", "false", "false", "true", "True", "False", "False", "True", "TRUE", "FALSE", "FALSE", "TRUE")
		if other := flip.Replace(node.Text()); other != node.Text() {
			return syntax.Edit{Text: other}, "a boolean is flipped"
		}
	case node.Is(syntax.Number):
		if other := plusOne(node.Text()); other != "" {
			return syntax.Edit{Text: other}, "a number is raised by one"
		}
	case isStatement(node):
		if call, isCall := node.Call(); isCall && call.Name != "" && call.Name != "super" && node.Enclosing(syntax.FunctionRole, syntax.Lambda) != nil {
			return cmp.Or(node.File.Language.Drop, syntax.Edit{Text: ";"}), "the call of " + call.Name + " is dropped"
		}
	}
	return syntax.Edit{}, ""
}

// opposite moves an ordering's boundary, and negates the rest.
func opposite(operator string) string {
	for _, pair := range [][2]string{
		{"==", "!="}, {"===", "!=="}, {"<", "<="}, {">", ">="}, {"&&", "||"}, {"and", "or"}, {"is", "is not"}, {"in", "not in"},
	} {
		// JavaScript has "in", and no "not in".
		if operator == pair[0] && operator != "in" {
			return pair[1]
		} else if operator == pair[1] {
			return pair[0]
		}
	}
	return ""
}

// plusOne takes decimal numbers, and keeps a fraction or a type's suffix.
func plusOne(number string) string {
	rest := strings.TrimLeft(number, "0123456789_")
	whole := strings.ReplaceAll(number[:len(number)-len(rest)], "_", "")
	value, err := strconv.ParseUint(whole, 10, 63)
	otherBase := strings.HasPrefix(whole, "0") && (len(whole) > 1 || strings.IndexAny(rest, "xXbBoO") == 0)
	if err != nil || otherBase {
		return ""
	}
	return strconv.FormatUint(value+1, 10) + rest
}

// isStatement reports whether a node stands alone, with its value unused.
func isStatement(node *syntax.Node) bool {
	if node.File.Has(syntax.BareStatements) {
		return node.Is(syntax.CallRole) && node.Parent.Is(syntax.Block)
	}
	return node.Kind() == "expression_statement" && node.FieldName() != "initializer" && node.FieldName() != "update"
}
