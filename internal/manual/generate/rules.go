package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/audit"
	"gitpf/internal/check"
	"gitpf/internal/gate"
)

// ruleTexts reads the rules.md of each package that has one. "# GROUP" starts the text on a
// check, the gates or the audit, and "## ID" after it that on one of its rules. The keys are GROUP and GROUP/ID.
func (s *source) ruleTexts() map[string]string {
	texts := map[string]string{}
	for _, p := range s.packages {
		data, _ := os.ReadFile(filepath.Join(p.Dir, "rules.md"))
		group, key, inCode := "", "", false
		for line := range strings.Lines(strings.ReplaceAll(string(data), "\r\n", "\n")) {
			inCode = inCode != strings.HasPrefix(line, "```")
			switch mark, name, _ := strings.Cut(strings.TrimSpace(line), " "); {
			case mark == "#" && !inCode:
				group, key = name, name
			case mark == "##" && !inCode:
				key = group + "/" + name
			default:
				texts[key] += line
			}
		}
	}
	return texts
}

// rule is what the code says of one.
type rule struct{ group, id, summary, fix string }

func (s *source) rulesPage() string {
	texts := s.ruleTexts()
	take := func(key string) string {
		text := strings.TrimSpace(texts[key])
		if delete(texts, key); text == "" {
			s.fault("%s needs its text in the rules.md of its package", key)
		}
		return text
	}
	var rules []rule
	for _, r := range check.Rules() {
		rules = append(rules, rule{r.Check, r.ID, r.Summary, r.Fix})
	}
	var parts []string
	for _, group := range []string{"proof", "stubs", "tests", "scope", "wiring", "mutate", "stale"} {
		var index [][]string
		var entries string
		for _, r := range rules {
			if r.group == group {
				first, text, _ := strings.Cut(take(group+"/"+r.id), "\n")
				severity, found := strings.CutPrefix(first, "Severity: ")
				if !found {
					s.fault("the text of %s must start with its severity", r.id)
				}
				index = append(index, []string{fmt.Sprintf("[`%s`](#%[1]s)", r.id), severity, r.summary})
				entries += fmt.Sprintf("\n### %s\n\n**%s.** %s\n\n**Fix:** %s\n", r.id, capital(severity),
					strings.ReplaceAll(strings.TrimSpace(text), "\nLet through:", "\n**Let through:**"), r.fix)
			}
		}
		rules = slices.DeleteFunc(rules, func(r rule) bool { return r.group == group })
		parts = append(parts, group, take(group)+"\n"+table("Rule | Severity | In short", index)+entries)
	}
	for _, r := range rules {
		s.fault("rules.md has no place for the check %s", r.group)
	}

	var gates, problems [][]string
	oneLine := strings.NewReplacer("\n", " ").Replace
	for _, g := range gate.All() {
		names := append([]string{string(g.Kind)}, g.Aliases...)
		gates = append(gates, []string{code(names...), oneLine(take("gates/" + names[0])), map[bool]string{true: "yes"}[g.Lasting]})
	}
	for _, c := range values(s.named("internal/audit", "Rule")) {
		id := textOf(c.Val())
		problems = append(problems, []string{code(id), oneLine(take("audit/" + id)), audit.Rule(id).Remedy()})
	}
	parts = append(parts, "gates", take("gates")+"\n"+table("Type | Passes when | Lasts", gates), "audit", take("audit")+"\n"+table("Rule | Reported for | Fix", problems))
	for _, key := range sortedKeys(texts) {
		s.fault("a rules.md has %q, which is no rule", key)
	}
	return page("rules.md", parts...)
}
