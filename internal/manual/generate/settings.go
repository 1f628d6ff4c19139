package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"gitpf/internal/policy"
)

func (s *source) settingsPage() string {
	var keys string
	all := policy.Keys()
	for _, top := range all {
		if strings.Contains(top.Name, ".") {
			continue
		}
		var rows [][]string
		for _, key := range all {
			if strings.HasPrefix(key.Name, top.Name+".") {
				rows = append(rows, []string{code(key.Name), cmp.Or(code(key.Words...), key.Takes), code(key.Default), key.About})
			}
		}
		keys += fmt.Sprintf("\n### %s\n\n%s\n%s", top.Name, top.About, table("Key | Takes | Default | Meaning", rows))
	}
	text := page("settings.md", "keys", keys, "workflows", s.builtInWorkflows())
	names := s.namesRead()
	delete(names, "pf.date") // It is only a way to have git parse a date.
	for _, name := range sortedKeys(names) {
		if !regexp.MustCompile("(?i)[`.]" + regexp.QuoteMeta(name) + "[`.:=]").MatchString(text) {
			s.fault("%s names %s, which internal/manual/generate/text/settings.md lacks", names[name], name)
		}
	}
	return text
}

func (s *source) builtInWorkflows() string {
	catalog, err := policy.LoadWorkflows(nil)
	if err != nil {
		s.fault("%v", err)
	}
	var rows [][]string
	for _, workflow := range catalog.All() {
		var phases []string
		for _, phase := range workflow.Phases {
			about := phase.Agent
			if phase.Gate != nil {
				about += ", " + code(phase.Gate.Type)
			}
			phases = append(phases, fmt.Sprintf("%s (%s)", phase.Name, about))
		}
		rows = append(rows, []string{code(workflow.Name), workflow.Description, strings.Join(phases, " → "), describeTriggers(workflow.Triggers)})
	}
	return table("Workflow | For | Phases (owner, gate) | Chosen by", rows)
}

func describeTriggers(t policy.Triggers) string {
	var parts []string
	if len(t.Tags) > 0 {
		parts = append(parts, "tag "+code(t.Tags...))
	}
	if len(t.Types) > 0 {
		parts = append(parts, "type "+code(t.Types...))
	}
	if t.MaxPoints > 0 {
		parts = append(parts, fmt.Sprintf("%d to %d points", max(t.MinPoints, 1), t.MaxPoints))
	} else if t.MinPoints > 0 {
		parts = append(parts, fmt.Sprintf("%d points or more", t.MinPoints))
	}
	if t.Default {
		parts = append(parts, "default")
	}
	return cmp.Or(strings.Join(parts, "; "), "its name only")
}

var ownName = regexp.MustCompile(`^((GIT_)?PF_[A-Z_]+|pf\.[a-z]\w+)(=|$)`)

// namesRead finds the variables, git config keys and keys of workflow files that the code names, each with its package.
func (s *source) namesRead() map[string]string {
	names := map[string]string{}
	for _, p := range s.packages {
		for _, file := range p.Syntax {
			readsWorkflows := p.Name == "policy" && strings.HasPrefix(filepath.Base(p.Fset.File(file.Pos()).Name()), "workflow_")
			for node := range ast.Preorder(file) {
				expr, _ := node.(ast.Expr)
				if own := ownName.FindStringSubmatch(textOf(p.TypesInfo.Types[expr].Value)); own != nil {
					names[own[1]] = p.PkgPath
				}
				if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 {
					callee, name := typeutil.StaticCallee(p.TypesInfo, call), textOf(p.TypesInfo.Types[call.Args[0]].Value)
					if callee != nil && name != "" && (callee.FullName() == "os.Getenv" || readsWorkflows && callee.Name() == "get") {
						names[name] = p.PkgPath
					}
				}
			}
		}
	}
	return names
}
