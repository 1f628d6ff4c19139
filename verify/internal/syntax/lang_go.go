package syntax

import (
	"cmp"
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	grammar "github.com/tree-sitter/tree-sitter-go/bindings/go"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func golang() Language {
	const (
		ginkgoCalls  = "It Specify XIt PIt FIt XSpecify PSpecify FSpecify DescribeTable XDescribeTable PDescribeTable FDescribeTable"
		ginkgoGroups = "Describe Context When XDescribe PDescribe FDescribe XContext PContext FContext XWhen PWhen FWhen"
	)
	return Language{
		name: "Go", endings: ".go", grammar: grammar.Language, traits: Structural | SharedNames, isLayout: isImpliedType,
		roles: map[Role]string{
			Lambda: "func_literal", ClassRole: "type_spec", Block: "block", Member: "selector_expression",
			Switch:     "expression_switch_statement type_switch_statement select_statement",
			Assignment: "assignment_statement short_var_declaration var_spec const_spec", Binary: "binary_expression",
			Wrapper: "parenthesized_expression expression_list literal_element", Identifier: "identifier package_identifier",
			String: "interpreted_string_literal rune_literal", Number: "int_literal", Collection: "composite_literal literal_value",
		},
		complete: func(f *Function) {
			for part := range f.Node.Field("receiver").All(Identifier) {
				if part.Kind() == "type_identifier" && f.Owner == "" {
					f.Owner = part.Text()
				}
			}
		},
		// Without the call, a variable or an import might be unused, which does not compile.
		Drop:    Edit{Text: "if false { ", Closing: " }"},
		Probing: goProbing(), Loads: goLoads, IsInert: isForAnotherBuild,
		Parser: func(_ *File, path string) string { return "gofmt -e " + path + " >/dev/null" },
		// An example's output, and the C of a file that imports it, stand in comments.
		IsDirective: func(n *Node) bool {
			return terms.StartsWithAny(n.Text(), "//go:", "// +build", "//export ") || strings.Contains(n.File.Text[n.End:min(len(n.File.Text), int(n.End)+12)], `import "C"`) ||
				strings.HasPrefix(n.Enclosing(FunctionRole).Field("name").Text(), "Example")
		},
		Generated: []string{".pb.go", ".pb.gw.go", ".gen.go"}, LoadedByName: "magefile.go",
		IsGuard: func(n *Node) bool {
			return n.Parent == nil && strings.Contains(n.File.Text[:min(len(n.File.Text), 1000)], "//go:build ")
		},
		IsEntry: func(f *File) bool { return strings.Contains("\n"+f.Text, "\npackage main\n") },
		Reach: func(f *Function, _ string, inMain bool) (bool, bool) {
			if !unicode.IsUpper([]rune(f.Name)[0]) {
				return f.Node.Is(FunctionRole), false
			}
			// An exported method may satisfy an interface of another module.
			return f.IsTopLevel() && (terms.InFolder(f.Node.File.Path, "internal") || inMain), false
		},
		Tests: Tests{
			Endings: []string{"_test.go"}, OnlyEndings: true, Constraint: goConstraint, Function: isGoTest,
			InFile: func(f *File, _ bool) bool { return strings.HasSuffix(f.Path, "_test.go") },
			// Ginkgo's specs are one test to go test.
			Calls: ginkgoCalls, Groups: ginkgoGroups, Retitled: ginkgoCalls + " " + ginkgoGroups,
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Name, "Skip Skipf SkipNow") && (c.Receiver == nil || terms.OneOf(dotted(c.Receiver), "t tb f tt s suite s.T suite.T ginkgo"))
			},
			Asserts: func(c Call, parts []string) (bool, bool) {
				return true, len(parts) > 1 && (parts[0] == "require" && c.Name != "New" ||
					terms.OneOf(parts[0], "s suite is") && terms.OneOf(c.Name, "Equal NotEqual True False Nil NotNil NoError NoErr ErrorIs Len Contains Empty NotEmpty"))
			},
			Fails: func(c Call) bool {
				return terms.OneOf(c.Name, "Error Errorf Fatal Fatalf Fail FailNow") && terms.OneOf(terms.LastName(strings.TrimSuffix(c.Callee(), "."+c.Name)), "t T tb b f tt st rt Fail")
			},
			Checks: func(n *Node) bool {
				call, _ := n.Call()
				return call.Name == "Run" && len(call.Args) == 2 && !call.Args[1].Is(Lambda)
			},
			Handles: "t tb s.T() suite.T()", MatcherArguments: true, Recovers: "recover",
			DropsResult: func(t *Test) bool {
				return t.Name == "TestMain" && (!terms.AnyOf(t.Body.Tokens(), strings.Join(t.Node.Function().Parameters, " ")) || discardedRun.MatchString(t.Body.Text()))
			},
		},
	}
}

var (
	goTestName   = lazy.Regexp(`^(Test|Fuzz)($|\P{Ll})`)
	discardedRun = lazy.Regexp(`(?s)(?:\n\s*(?:_\s*=\s*)?\w+\.Run\(\).*|^\{[^.]*)os\.Exit\(0\)`)
)

func isGoTest(t *Test) bool {
	f := t.Node.Function()
	t.Dynamic = f.Owner != "" || len(goPlatformsOf(strings.Replace(t.Node.File.Path, "_test.go", ".go", 1))) > 0
	parameters := f.Node.Field("parameters").Children()
	takesHandle := len(parameters) == 1 && parameters[0].Field("type").Kind() == "pointer_type" && terms.OneOf(lastName(parameters[0].Text()), "T F")
	return goTestName.MatchString(f.Name) && (f.Owner != "" && len(f.Parameters) == 0 || takesHandle)
}

func goConstraint(file *File) string {
	for line := range strings.Lines(file.Text) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		for _, prefix := range []string{"//go:build ", "// +build "} {
			if expression, found := strings.CutPrefix(line, prefix); found {
				return strings.Join(strings.Fields(expression), "")
			}
		}
	}
	return ""
}

// isImpliedType tells the type, with any "&", of an element in a literal, which gofmt -s takes out.
func isImpliedType(node *Node) bool {
	holder := node.Parent
	switch {
	case holder.Kind() == "composite_literal" && node.FieldName() == "type":
		if holder.Parent.Kind() == "unary_expression" {
			holder = holder.Parent
		}
	case node.Kind() != "&" || holder.Field("operand").Kind() != "composite_literal":
		return false
	}
	if holder.Parent.Kind() != "literal_element" {
		return false
	}
	// In a struct's field, or where the elements are of an interface type, it has to be there.
	list := holder.Parent.Parent
	if list.Kind() == "keyed_element" {
		list = list.Parent
	}
	element, literal := list.Parent.Field("type").Field("element", "value"), cmp.Or(holder.Field("operand"), holder)
	return element != nil && strings.TrimPrefix(element.Text(), "*") == literal.Field("type").Text()
}

func goLoads(n *Node) (paths []string) {
	if patterns, embeds := strings.CutPrefix(n.Text(), "//go:embed "); embeds && n.Is(Comment) {
		for pattern := range strings.FieldsSeq(patterns) {
			pattern = n.File.Beside(strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
			paths = append(paths, pattern, pattern+"/**")
		}
	} else if n.Kind() == "import_spec" {
		// Any start of the path may be the module's name.
		for _, folder, more := strings.Cut(n.Field("path").StringValue(), "/"); more; _, folder, more = strings.Cut(folder, "/") {
			paths = append(paths, n.File.Above(folder+"/*.go")...)
		}
	}
	return paths
}

// goPlatformsOf lists the system and the architecture in which a file's name ends.
func goPlatformsOf(name string) (found []string) {
	const platforms = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos " +
		"386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm"
	for _, word := range slices.Backward(strings.Split(strings.TrimSuffix(path.Base(name), ".go"), "_")[1:]) {
		if !terms.OneOf(word, platforms) {
			break
		}
		found = append(found, word)
	}
	return found
}

func isForAnotherBuild(f *File) bool {
	holds := func(tag string) bool {
		return tag == runtime.GOOS || tag == runtime.GOARCH || tag == "unix" && runtime.GOOS != "windows" || tag == "gc" || tag == "cgo" || strings.HasPrefix(tag, "go1.")
	}
	if slices.ContainsFunc(goPlatformsOf(f.Path), func(tag string) bool { return !holds(tag) }) {
		return true
	}
	condition, err := constraint.Parse("//go:build " + goConstraint(f))
	return err == nil && !condition.Eval(holds)
}
