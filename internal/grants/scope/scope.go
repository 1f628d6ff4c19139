// Package scope decides whether rules cover a call of a tool. It reads a rule that
// allows as narrowly as it can, and a rule that denies as widely.
package scope

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/tool"
)

// Decision is the answer for one call.
type Decision string

// Ask means that the rules do not settle the call.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
)

// Outcome is a decision and the rules behind it.
type Outcome struct {
	Decision Decision
	// Used holds, with Allow, the indexes of the rules that the call needs, in
	// ascending order: for each part of the call, the first rule that covers it.
	Used []int
	// Denied is the rule behind a Deny.
	Denied tool.Rule
}

const everything = "*"

// Check says what is wrong with a rule's scope.
func Check(rule tool.Rule) (err error) {
	switch rule = normal(rule); {
	case rule.Scope == "":
		err = errors.New("it is empty")
	case rule.Tool == tool.Bash:
		_, err = parseCommand(rule.Scope)
	case rule.Tool == tool.Write, rule.Tool == tool.Read:
		_, err = parseGlob(rule.Scope)
	case rule.Tool == tool.WebFetch:
		_, err = parseSite(rule.Scope)
	case rule.Scope != everything:
		err = errors.New("this tool's input cannot be read, so its only scope is *")
	}
	if err != nil {
		return fmt.Errorf("%q is not a scope for %s: %w", rule.Scope, rule.Tool, err)
	}
	return nil
}

func normal(rule tool.Rule) tool.Rule {
	return tool.Rule{Tool: tool.Named(string(rule.Tool)), Scope: strings.TrimSpace(rule.Scope)}
}

// CallOf makes a call from a tool's name and its main input: a command, a path or a URL.
func CallOf(name tool.Name, input, dir string) tool.Call {
	call := tool.Call{Tool: tool.Named(string(name)), Dir: dir}
	switch call.Tool {
	case tool.Bash:
		call.Command = input
	case tool.Write:
		call.Edits = []tool.Edit{{Path: input}}
	case tool.Read:
		call.Paths = []string{input}
	case tool.WebFetch:
		call.URLs = []string{input}
	}
	return call
}

// judge gathers what the rules say about each part of one call.
type judge struct {
	root, dir   string
	allow, deny []tool.Rule

	used    []int
	denied  []int
	doubted bool
}

// Decide judges a call in the work tree at root. It allows only when every part of the
// call is covered and none may be denied.
func Decide(root string, call tool.Call, allow, deny []tool.Rule) Outcome {
	j := judge{root: root, dir: call.Dir, doubted: call.Unread}
	if j.dir == "" {
		j.dir = root
	}
	for _, rule := range allow {
		j.allow = append(j.allow, normal(rule))
	}
	for _, rule := range deny {
		j.deny = append(j.deny, normal(rule))
	}
	j.call(call)
	switch {
	case len(j.denied) > 0:
		return Outcome{Decision: Deny, Denied: deny[slices.Min(j.denied)]}
	case j.doubted || len(j.used) == 0:
		return Outcome{Decision: Ask}
	}
	slices.Sort(j.used)
	return Outcome{Decision: Allow, Used: slices.Compact(j.used)}
}

func (j *judge) call(call tool.Call) {
	name := tool.Named(string(call.Tool))
	for i, rule := range j.deny {
		if strings.EqualFold(string(rule.Tool), string(name)) {
			j.refuse(i, likelihoodOf(rule.Scope == everything))
			// A rule that cannot be read may have meant this call.
			j.doubted = j.doubted || Check(rule) != nil
		}
	}
	switch name {
	case tool.Bash:
		j.script(call.Command)
	case tool.Write, tool.Read, tool.WebFetch:
	default:
		j.need(name, func(scope string) bool { return scope == everything })
		if call.Command != "" {
			// What is denied in Bash is denied in any shell.
			shell := judge{root: j.root, dir: j.dir, deny: j.deny}
			shell.call(tool.Call{Tool: tool.Bash, Command: call.Command})
			j.denied = append(j.denied, shell.denied...)
		}
	}
	for _, edit := range call.Edits {
		j.refusePath(tool.Write, edit.Path, edit.Removes)
		j.needPath(tool.Write, edit.Path)
	}
	for _, path := range call.Paths {
		j.refusePath(tool.Read, path, false)
		j.needPath(tool.Read, path)
	}
	for _, url := range call.URLs {
		j.url(url)
	}
}

// need uses the first rule that covers a part of the call.
func (j *judge) need(name tool.Name, covers func(scope string) bool) {
	index := slices.IndexFunc(j.allow, func(rule tool.Rule) bool { return rule.Tool == name && covers(rule.Scope) })
	j.use(index)
}

func (j *judge) use(index int) {
	if index < 0 {
		j.doubted = true
		return
	}
	j.used = append(j.used, index)
}

// likelihood is how sure it is that a rule names a part of the call.
type likelihood int

const (
	no likelihood = iota
	maybe
	yes
)

func likelihoodOf(sure bool) likelihood {
	if sure {
		return yes
	}
	return no
}

func (j *judge) refuse(index int, named likelihood) {
	if named == yes {
		j.denied = append(j.denied, index)
	}
	j.doubted = j.doubted || named == maybe
}
