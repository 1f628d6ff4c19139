package policy

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gitpf/internal/text"
)

// Check is a command, such as a linter, that a change must not break.
type Check struct {
	Name, Command string
	// Paths are globs. With any, the check runs only for a change to one of them.
	Paths []string
	// Quick has pre-commit run it too, on what is staged.
	Quick bool
	// Local means that it asks about the developer's own folder or database, so it runs there and nowhere else.
	Local bool
}

// Proof tunes the rules that hold a change against its tests.
type Proof struct {
	// Lines is the percentage of the changed lines that the tests must run.
	Lines int
	// Budget is the time for knock-outs. With 0 it goes by the suite's own time.
	Budget time.Duration
	Exempt []string
	// Rules maps a rule's id to block, warn or off. It has only those that are set.
	Rules map[string]string
}

// ProofRules lists the ids that proof.rules takes.
func ProofRules() (ids []string) {
	for _, key := range configKeys {
		if id, found := strings.CutPrefix(key.name, "proof.rules."); found {
			ids = append(ids, id)
		}
	}
	return ids
}

func readChecks(f field) (checks []Check) {
	for _, item := range f.each() {
		check := Check{Name: item.get("name").asText(), Command: item.get("command").asText(), Paths: readGlobs(item.get("paths"))}
		if check.Name == "" || check.Name != oneLine(check.Name) {
			item.get("name").fail("give the check a short name, such as lint, types or build", "must be one line of text")
		}
		if check.Command == "" {
			item.get("command").fail("add the command that runs the check", "is missing")
		}
		if check.Quick, check.Local = item.get("quick").asSwitch(), item.get("local").asSwitch(); check.Quick && check.Local {
			item.get("quick").fail("remove quick or local", "cannot be set for a local check, which does not see what is staged")
		}
		checks = append(checks, check)
	}
	return checks
}

func readProof(f field) Proof {
	proof := Proof{Lines: readPercent(f.get("lines")), Exempt: readGlobs(f.get("exempt")), Rules: readLevels(f.get("rules"))}
	if budget := f.get("budget"); budget.asText() != "" {
		proof.Budget = readTimeout(budget)
	}
	return proof
}

// readLevels refuses a rule that it does not know, where other unknown keys only warn: one that was meant to block would not.
func readLevels(f field) map[string]string {
	if len(f.pairs()) == 0 {
		return nil
	}
	ids, levels := ProofRules(), map[string]string{}
	for _, e := range f.pairs() {
		at := slices.IndexFunc(ids, func(id string) bool { return canonical(id) == canonical(e.key) })
		if at < 0 {
			f.child(e).fail("the nearest is "+Nearest(e.key, ids)+"; the rules are "+strings.Join(ids, ", "), "is no rule of the proof")
		} else if level := f.get(canonical(e.key)); level.asText() != "" {
			levels[ids[at]] = level.asChoice()
		}
	}
	return levels
}

// NamesChecks reports whether a config has the key checks, even with nothing under it.
func NamesChecks(data []byte) bool {
	_, found := open(ConfigPath, data).root.find("checks")
	return found
}

// WithChecks adds the key checks at the end of a config that lacks it. It reports false,
// and changes nothing, where the file's layout has no room there, as in {test: ...}.
func WithChecks(old []byte, checks []Check) ([]byte, bool) {
	doc := open(ConfigPath, old)
	lines, margin := strings.Split(strings.TrimSuffix(doc.source, "\n"), "\n"), ""
	if len(doc.root.entries) > 0 {
		margin = indentOf(lines[doc.root.entries[0].line-1])
	}
	add := func(line string) { lines = append(lines, margin+line) }
	lines = append(lines, "")
	add("# A change must not break these. For none, write checks: []")
	add("checks:")
	for _, check := range checks {
		add("  - name: " + yamlText(check.Name))
		add("    command: " + yamlText(check.Command))
		var globs []string
		for _, glob := range check.Paths {
			globs = append(globs, strconv.Quote(glob))
		}
		if len(globs) > 0 {
			add("    paths: [" + strings.Join(globs, ", ") + "]")
		}
	}
	data := []byte(text.Mark(old) + strings.Join(lines, text.LineEnd(old)) + text.LineEnd(old))
	if config, _, err := ParseConfig(data); err != nil || len(config.Checks) != len(checks) {
		return old, false
	}
	return data, true
}
