package syntax

import (
	"cmp"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/bash"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func shell() Language {
	return Language{
		name: "Bash", endings: ".sh .bash .bats", grammar: bundled(grammar.GetLanguage),
		traits: Unmatched | Commands | BareCalls | BareStatements | HashComments | SharedNames,
		roles: map[Role]string{
			Block: "program do_group subshell else_clause", CallRole: "command test_command", Switch: "case_statement",
			Loop: "c_style_for_statement", Assignment: "variable_assignment", Binary: "list", Identifier: "word variable_name",
			String: "raw_string ansi_c_string heredoc_body",
		},
		mask: maskBats, refine: refineShell, completeCall: readCommand,
		complete: func(f *Function) {
			if title, isTest := strings.CutPrefix(f.Node.Text(), "@test"); isTest && f.Body != nil {
				f.Name = strings.Trim(title[:max(0, int(f.Body.Start-f.Node.Start)-len("@test"))], " \t\"'")
			}
		},
		Tests: Tests{
			Endings: []string{".bats"}, UntypedCatch: true,
			Function: func(t *Test) bool {
				// In a plain script a function that is called by name is a helper. shunit2 finds its tests by itself.
				return strings.HasPrefix(t.Node.Text(), "@test") || strings.HasPrefix(t.Name, "test") && !strings.HasSuffix(t.Node.File.Path, ".bats") &&
					!terms.HoldsAny(t.Body.Text(), "$1", "${1", "$@")
			},
			IsSkip: func(c Call) bool { return c.Node.Is(CallRole) && terms.OneOf(c.Name, "skip startSkipping") },
			// Any command that fails ends the test, but for those under bats's run.
			Checks: func(n *Node) bool {
				return (n.Is(FunctionRole) || n.Parent == nil) && !slices.ContainsFunc(slices.Collect(n.All(CallRole)), func(c *Node) bool { return commandName(c) == "run" })
			},
		},
	}
}

var batsTest = lazy.Regexp(`(?m)^[ \t]*(@test[ \t].*?[ \t])\{(?:[ \t].*)?$`)

// maskBats turns the head of each test into that of a function.
func maskBats(f *File, text []byte) {
	for _, at := range batsTest.FindAllStringSubmatchIndex(f.Text, -1) {
		fill(text[at[2]:at[3]], "", '_')
		copy(text[at[3]-2:], "()")
	}
}

func commandName(n *Node) string {
	if n.Kind() != "command" {
		return ""
	}
	return n.Field("name").Text()
}

func refineShell(n *Node) {
	switch {
	case terms.OneOf(commandName(n), "return exit"):
		if n.Role = Return; strings.Trim(n.Field("argument").Text(), "0123456789") == "" && !terms.OneOf(cmp.Or(n.Field("argument").Text(), "0"), "0") {
			n.Role = Throw
		}
		n.Field("name").Named = false
	case n.Kind() == "elif_clause":
		n.childOfKind("elif").next().place("condition")
	case n.Kind() == "list":
		// "|| true" catches the failure of what stands before it.
		if handler := n.childOfKind("||").next(); terms.OneOf(handler.Text(), "true :") {
			n.Role, handler.Role = Try, Catch
		}
	}
}

// readCommand gives a command its arguments. One that checks something for a test is named as an assertion.
func readCommand(c *Call) {
	c.Name, c.Args = cmp.Or(commandName(c.Node), "test"), nil
	for child := range c.Node.AllChildren() {
		if child.FieldName() == "argument" {
			c.Args = append(c.Args, child)
		}
	}
	if !terms.OneOf(c.Name, "test grep diff cmp") {
		return
	}
	decides, negated := decidesTest(c.Node)
	if !decides {
		return
	}
	relation := c.Name
	if parts := c.Node.Children(); c.Node.Kind() == "test_command" && len(parts) == 1 {
		operator := parts[0].Field("operator")
		c.Args = slices.DeleteFunc(parts[0].Children(), func(part *Node) bool { return part == operator })
		relation = cmp.Or(shellRelation(operator.Text(), parts[0].Field("right")), relation)
	}
	if negated {
		relation = strings.TrimPrefix("Not"+relation, "NotNot")
	}
	c.Name = "assert_" + relation
}

func shellRelation(operator string, right *Node) string {
	switch operator {
	case "=", "==", "-eq":
		if !right.Is(String) && strings.Contains(right.Text(), "*") {
			return "Match"
		}
		return "Equal"
	case "!=", "-ne":
		return "NotEqual"
	case "=~":
		return "Match"
	case "-z":
		return "Empty"
	case "-n":
		return "NotEmpty"
	case "-gt", "-ge", "-lt", "-le":
		return operator[1:]
	}
	return ""
}

// decidesTest reports whether a command's failure, or if negated its success, is meant to fail the script.
func decidesTest(n *Node) (decides, negated bool) {
	for ; n.Parent != nil; n = n.Parent {
		switch parent, next := n.Parent, n.next(); {
		case parent.Kind() == "negated_command":
			negated = !negated
		case parent.Kind() == "pipeline" && next != nil, parent.Kind() == "command_substitution", parent.Kind() == "process_substitution":
			return false, false
		case parent.Kind() == "list" && next != nil:
			if and := parent.childOfKind("&&") != nil; endsInFailure(next) || next.Is(Catch) {
				return true, negated != and
			} else if !and || next.Kind() != "test_command" && !endsInFailure(parent.next()) {
				return false, false
			}
		case n.FieldName() == "condition":
			return parent.Is(If) && endsInFailure(parent), negated == endsInFailure(parent.childOfKind("else_clause"))
		case !terms.OneOf(parent.Kind(), "list pipeline redirected_statement"):
			return true, negated
		}
	}
	return false, false
}

func endsInFailure(n *Node) bool {
	for part := range n.All(Throw, CallRole, Assignment) {
		if name := strings.ToLower(part.Field("name").Text()); part.Is(Throw) || strings.Contains(name, "fail") || terms.OneOf(name, "die false") {
			return true
		}
	}
	return false
}
