package syntax

import (
	"path"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func python() Language {
	return Language{
		name: "Python", endings: ".py .pyi", grammar: grammar.Language, mask: maskPython, traits: Indented | Docstrings | Redefines,
		some: map[Trait]string{HashComments | CapitalBuilds | DeclaresByAssigning | BindsHandlers | ListsRunners: ".py", OnlyDeclares: ".pyi"},
		roles: map[Role]string{
			Lambda: "lambda", ClassRole: "class_definition", Block: "block", Member: "attribute", Import: "import_from_statement",
			Throw: "raise_statement", Switch: "match_statement", Catch: "except_clause", Assignment: "augmented_assignment",
			Binary: "binary_operator boolean_operator comparison_operator", Wrapper: "parenthesized_expression await",
			NoOp: "pass_statement ellipsis", Identifier: "identifier", Null: "none", Collection: "list dictionary set tuple expression_list",
		},
		complete: func(f *Function) {
			if len(f.Parameters) > 0 && terms.OneOf(f.Parameters[0], "self cls") {
				f.Parameters = f.Parameters[1:]
			}
		},
		Drop: Edit{Text: "pass"}, Generated: []string{"_pb2.py", "_pb2_grpc.py", "_pb2.pyi"},
		Probing: pythonProbing(), Loads: pythonLoads,
		Parser: func(_ *File, path string) string {
			return `python3 -c 'import ast, sys; ast.parse(open(sys.argv[1], "rb").read(), sys.argv[1])' ` + path
		},
		LoadedByName: "conf.py noxfile.py fabfile.py tasks.py hooks.py gunicorn.conf.py",
		Manifests: []Manifest{
			{"setup.py", func(string) bool { return true }},
			{"pyproject.toml", func(text string) bool { return strings.Contains(text, "[build-system]") }},
		},
		IsRoute: func(f *Function) bool { return f.takes("request") && strings.Contains(f.Body.Text(), "Response(") },
		IsGuard: func(n *Node) bool { return n.Is(If, Try) },
		Reach: func(f *Function, _ string, _ bool) (bool, bool) {
			return f.IsTopLevel(), !strings.HasPrefix(f.Name, "_")
		},
		Column: func(text string) lazy.Regexp {
			if !terms.HoldsAny(text, "Column(", "mapped_column(", "= models.") || strings.Contains(text, "managed = False") {
				return ""
			}
			return `^(\w+)(?::[^=]+)? = (?:\w+\.)?(?:Column|mapped_column)\(|^(\w+) = models\.(\w+Field|ForeignKey)\(`
		},
		Tests: Tests{
			InFile: func(f *File, onTestPath bool) bool {
				return strings.HasPrefix(path.Base(f.Path), "test") || terms.EndsWithAny(f.Path, "_test.py", "_tests.py") || onTestPath && strings.Contains(f.Text, "TestCase)")
			},
			Function: func(t *Test) bool {
				t.Dynamic = t.marked("expand data")
				return strings.HasPrefix(t.Name, "test") && !t.marked("fixture") && t.Node.Enclosing(FunctionRole) == nil && (t.Group == nil || isCollectedClass(t.Group))
			},
			Class: func(t *Test) bool {
				t.Dynamic = t.marked("parameterized_class ddt") || !strings.HasPrefix(t.Name, "Test") && !strings.Contains(t.Node.Field("superclasses").Text(), "TestCase")
				return true
			},
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Callee(), "pytest.skip pytest.xfail self.skipTest pytest.importorskip skip")
			},
			MarksAll: func(n *Node) bool {
				return n.Is(Assignment) && terms.OneOf(n.Field("left").Text(), "pytestmark __test__")
			},
			Asserts: func(c Call, parts []string) (bool, bool) {
				return true, len(parts) == 2 && parts[0] == "pytest" && terms.OneOf(c.Name, "raises warns deprecated_call")
			},
			Skips: pythonSkips, FailureIsException: true,
		},
	}
}

// isCollectedClass reports whether pytest or unittest may find the methods of a class, if only through an heir.
func isCollectedClass(class *Test) bool {
	return !class.Dynamic || len(class.Node.Field("superclasses").Children()) > 0 || terms.HoldsAny(class.Name, "Mixin", "Base") ||
		strings.HasPrefix(class.Name, "Test") || strings.Count(class.Node.File.Text, class.Name) > 1
}

func pythonSkips(mark *Node) (skips []Skip) {
	switch name, text := terms.LastName(mark.AnnotationName()), mark.Text(); {
	case terms.OneOf(name, "xfail skipif skipIf"), mark.Is(Assignment) && (terms.HoldsAny(text, "mark.skip", "mark.xfail") || terms.Squeeze(text) == "__test__=False"):
		return []Skip{pytestSkip(mark, text)}
	case name == "skipUnless":
		_, args, _ := strings.Cut(text, "(")
		return []Skip{{Node: mark, Condition: "not " + strings.Replace(args, "False", "false", 1)}}
	case name == "parametrize":
		for node := range mark.All(Member) {
			if terms.OneOf(node.Text(), "pytest.mark.skip pytest.mark.xfail") {
				skips = append(skips, pytestSkip(node, node.Parent.Text()))
			}
		}
	}
	return skips
}

func pytestSkip(at *Node, call string) Skip {
	_, args, _ := strings.Cut(call, "(")
	if args = strings.TrimSpace(args); terms.StartsWithAny(args, ")", "reason", "strict", "raises", "run=", `"`, "'") {
		return Skip{Node: at, Reason: args}
	}
	return Skip{Node: at, Condition: args}
}

func pythonLoads(n *Node) (paths []string) {
	if !n.Parent.Is(Import) || n.FieldName() != "name" && n.Kind() != "wildcard_import" {
		return nil
	}
	from := n.Parent.Field("module_name").Text()
	module := strings.TrimLeft(from, ".")
	name, _, _ := strings.Cut(strings.TrimPrefix(n.Text(), "*"), " ")
	// The name is a module, or something in one. Each package on the way is loaded too.
	for name = path.Join(strings.Split(module+"."+name, ".")...); name != "." && name != ""; name = path.Dir(name) {
		if files := name + "{.py,/__init__.py}"; module == from {
			paths = append(paths, n.File.Above(files)...)
		} else {
			paths = append(paths, n.File.Beside(strings.Repeat("../", len(from)-len(module)-1), files))
		}
	}
	return paths
}

var exceptList = lazy.Regexp(`except\*? [\w., ]+:`)

// maskPython turns what Python 3.14 added into what the grammar takes: a t-string, and exceptions without brackets.
func maskPython(f *File, text []byte) {
	for at := 1; at+1 < len(text); at++ {
		if text[at] == 't' && (text[at+1] == '"' || text[at+1] == '\'') && strings.IndexByte(" =([,", text[at-1]) >= 0 {
			text[at] = 'f'
		}
	}
	for _, at := range exceptList.FindAllStringIndex(f.Text, -1) {
		copy(text[at[0]:], strings.ReplaceAll(f.Text[at[0]:at[1]], ",", "|"))
	}
}
