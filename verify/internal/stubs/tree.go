package stubs

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

func spanOf(node *syntax.Node) span { return span{int(node.Start), int(node.End)} }

// readTree fills a source from its syntax tree.
func (s *source) readTree(wanted func(first, last int) bool) {
	for node := range s.Root().All(syntax.Comment, syntax.Assignment) {
		if node.Is(syntax.Comment) {
			s.addRemark(spanOf(node))
		} else if parts := node.Children(); len(parts) > 1 && node.Enclosing(syntax.FunctionRole, syntax.Lambda) == nil {
			name := cmp.Or(node.Field("name", "left"), parts[0].First(syntax.Identifier), parts[1].First(syntax.Identifier))
			s.constants[name.Text()] = spanOf(parts[len(parts)-1])
		}
	}
	for _, declared := range s.Functions() {
		node := declared.Node
		if (declared.Body != nil || s.Has(syntax.NoSignatures)) && wanted(node.Line(), node.EndLine()) && !isBroken(declared) {
			s.functions = append(s.functions, s.newFunction(declared))
		}
	}
}

func isBroken(declared *syntax.Function) bool {
	return declared.Node.End-declared.Node.Start < longestStub && declared.Node.Broken()
}

func (s *source) newFunction(declared *syntax.Function) *function {
	node := declared.Node
	f := &function{
		source: s, node: node, whole: spanOf(node), name: declared.Name, owner: declared.Owner, parameters: declared.Parameters,
		lambda: node.Is(syntax.Lambda), body: span{int(node.End), int(node.End)}, guarded: isGuarded(node), served: s.Language.IsRoute.Of(declared),
	}
	if declared.Body != nil {
		f.body = spanOf(declared.Body)
		f.bareResult = declared.Body != node && !declared.Body.Is(syntax.Block)
	}
	f.header, f.doc = s.describe(node, declared.Body)
	if class := node.Enclosing(syntax.ClassRole); class != nil && class.Kind() != "mod_item" {
		f.ownerHeader, f.ownerDoc = s.describe(class, cmp.Or(class.Field("body"), lastChild(class)))
	} else if class != nil {
		f.owner = ""
	}
	if outer := node.Parent; outer != nil && outer.Parent.Kind() == "object_creation_expression" {
		holder := cmp.Or(outer.Enclosing(syntax.Assignment).Field("name"), outer.Parent.Field("type"))
		f.owner, f.ownerHeader = holder.Text(), "implements "+outer.Parent.Field("type").Text()
	}
	if f.lambda || node.Parent.Kind() == "object" {
		f.place(node)
	}
	f.addStatements(declared.Statements())
	return f
}

func lastChild(node *syntax.Node) *syntax.Node {
	if children := node.Children(); len(children) > 0 {
		return children[len(children)-1]
	}
	return nil
}

// addStatements looks through try blocks, whose handlers matter only if the block does something.
func (f *function) addStatements(nodes []*syntax.Node) {
	for _, node := range nodes {
		switch block := node.Child(syntax.Block); {
		case node.Kind() == "statement_list":
			f.addStatements(node.Statements())
		case node.Is(syntax.Try) && block != nil && node.Field("resources") == nil && !hasElse(node):
			f.tries = true
			f.addStatements(block.Statements())
		case node.Is(syntax.Loop) && onlyLogs(node):
			f.addStatements(node.Field("body").Statements())
		case node.Kind() == "variable_declarator":
			f.statements = append(f.statements, spanOf(node.Parent))
		case !node.Is(syntax.Catch, syntax.NoOp):
			f.statements = append(f.statements, spanOf(node))
		}
	}
}

// stepsOf lists a block's statements, also where the grammar puts a list around them.
func stepsOf(block *syntax.Node) []*syntax.Node {
	steps := block.Statements()
	if len(steps) == 1 && steps[0].Kind() == "statement_list" {
		return steps[0].Statements()
	}
	return steps
}

// onlyLogs reports whether a loop calls nothing but a logger. One that prints may be the program's output.
func onlyLogs(loop *syntax.Node) bool {
	body := loop.Field("body")
	steps := stepsOf(body)
	return len(steps) > 0 && body.Contains(loop.First(syntax.CallRole)) && !slices.ContainsFunc(steps, func(step *syntax.Node) bool {
		call, _ := step.Call()
		return !isLogCall(step) || !strings.Contains(strings.ToLower(call.Receiver.Text()), "log")
	})
}

func hasElse(try *syntax.Node) bool {
	return slices.ContainsFunc(try.Children(), func(child *syntax.Node) bool { return child.Kind() == "else_clause" })
}

// describe returns a declaration's annotations and header, and its documentation.
func (s *source) describe(node, body *syntax.Node) (header, doc string) {
	start, end := node.Start, node.End
	if body != nil {
		end = body.Start
	}
	if annotations := node.Annotations(); len(annotations) > 0 {
		start = min(start, annotations[0].Start)
	}
	doc = s.docBefore(int(start))
	for child := range body.AllChildren() {
		if s.Has(syntax.Docstrings) && child.Unwrap().Is(syntax.String) {
			doc += " " + child.Unwrap().StringValue()
		}
		if !child.Is(syntax.Comment) {
			break
		}
	}
	code := s.code(span{int(start), int(min(end, start+longestStub))})
	if len(code) > 0 {
		header = s.Text[code[0].start:code[len(code)-1].end]
	}
	return header, strings.TrimSpace(doc)
}

// place notes what holds a function that is a value.
func (f *function) place(node *syntax.Node) {
	holder := node.Parent
	for holder.Is(syntax.Wrapper) {
		holder = holder.Parent
	}
	switch kind := holder.Kind(); {
	case kind == "jsx_attribute":
		f.attribute = true
		f.mount = holder.Parent.Text()[:min(len(holder.Parent.Text()), longestStub)]
	case node.Parent.Kind() == "value_argument" && node.Parent.Child(syntax.Identifier) != nil:
		f.name, f.attribute = node.Parent.Child(syntax.Identifier).Text(), true
	case holder.Is(syntax.Arguments, syntax.CallRole):
		call := holder
		if holder.Is(syntax.Arguments) {
			call = holder.Parent
		}
		f.mount = f.Text[max(call.Start, node.Start-300):node.Start]
		if outer := call.Parent; functionWrapper.In(f.mount) && node.Previous().Text() != "," && (outer.Is(syntax.Assignment) || outer.Kind() == "pair") {
			f.name, f.mount = strings.Join(terms.Names(outer.Field("name", "left", "key").Text()), "."), ""
		}
	case kind == "pair" && terms.OneOf(holder.Parent.Parent.Field("key").Text(), "Query Mutation"):
		f.lambda = false
	case kind == "pair", kind == "object", kind == "keyed_element", kind == "keyword_argument":
		f.property = true
		f.owner = cmp.Or(holder.Enclosing(syntax.Assignment).Field("name", "left").Text(), holder.Enclosing(syntax.FunctionRole).Field("name").Text())
		f.owner = strings.Join(terms.Names(f.owner), ".")
		if call := holder.Enclosing(syntax.CallRole); call != nil {
			f.mount = f.Text[call.Start:min(node.Start, call.Start+40)]
		}
	case kind == "assignment_expression" && !strings.Contains(holder.Field("left").Text(), "exports"), strings.HasPrefix(holder.Parent.Text(), "let "):
		// A variable that may be set again starts with a default.
		f.property, f.mount = true, "default"
	}
}

func isGuarded(node *syntax.Node) bool {
	return node != nil && (node.File.Language.IsGuard.Of(node) || isGuarded(node.Parent))
}

const (
	functionWrapper terms.Pattern = `^(React\.)?(useCallback|memo|forwardRef|asyncHandler|catchAsync|observer)\b|(?s:rocedure\b.*\.(mutation|query)\($)`
)
