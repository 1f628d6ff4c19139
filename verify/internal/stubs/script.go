package stubs

import "gitpf/verify/internal/syntax"

// addScript takes what stands outside a file's functions for one, since that runs too.
func (s *source) addScript() {
	all := span{0, len(s.Text)}
	script := &function{source: s, node: s.Root(), name: "the script", whole: all, body: all}
	for _, statement := range s.Root().Statements() {
		if !statement.Is(syntax.FunctionRole) {
			script.statements = append(script.statements, spanOf(statement))
		}
	}
	s.functions = append(s.functions, script)
}
