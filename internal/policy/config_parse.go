package policy

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"

	"gitpf/branching"
)

// ParseConfig reads .pf/config.yaml, and warns of each key it does not know.
// No data gives the defaults.
func ParseConfig(data []byte) (Config, []string, error) {
	doc := open(ConfigPath, data)
	top := doc.top()
	branches, commits, workflow := top.get("branching"), top.get("commits"), top.get("workflow")
	config := Config{
		Requires: readConstraint(top.get("requires")),
		Test:     readTest(top.get("test")),
		Checks:   readChecks(top.get("checks")),
		Proof:    readProof(top.get("proof")),
		Branching: Branching{
			Strategy: branches.get("strategy").asChoice(),
			Target:   readBranch(branches.get("target")),

			StoryTemplate:     readTemplate(branches.get("story_template"), "{story}"),
			PhaseTemplate:     readTemplate(branches.get("phase_template"), "{phase}"),
			MilestoneTemplate: readTemplate(branches.get("milestone_template"), "{milestone}"),
		},
		Commits: Commits{
			Handoff: commits.get("handoff").asSwitch(),
			Scope:   commits.get("scope").asChoice(),
			Prefix:  readPrefix(commits.get("prefix")),
		},
		Worktree: Worktree{Setup: top.get("worktree").get("setup").asText()},
		Server:   readServer(top.get("server")),
		Verify:   Verify{Scope: top.get("verify").get("scope").asChoice()},
		Review:   readReview(top.get("review")),
		Forge:    readForge(top.get("forge")),
		Audit:    Audit{Exempt: readGlobs(top.get("audit").get("exempt"))},
		Plan:     readPlan(top.get("plan")),
		Sync:     Sync{Branches: top.get("sync").get("ledger").asChoice() == "branches"},
		Workflow: Workflow{
			AutoAdvance: workflow.get("auto_advance").asSwitch(), MaxReturns: workflow.get("max_returns").orDefault().asCount(),
			MarkerMode: workflow.get("marker_mode").asSwitch(), RelayMode: workflow.get("relay_mode").asSwitch(),
		},
		Models:  readModels(top.get("models")),
		Routing: readRouting(top.get("routing")),
		Grants:  Grants{Deny: readRules(top.get("grants").get("deny"))},
		Guard:   readGuard(top.get("guard")),
		Context: readContext(top.get("context")),
		Persona: readPersona(top),
	}
	if doc.err != nil {
		return Config{}, nil, doc.err
	}
	warnOfUnknownKeys(top)
	return config, doc.warnings, nil
}

func warnOfUnknownKeys(parent field) {
	doc := parent.doc
	for _, item := range parent.each() {
		for _, e := range item.entries {
			child := item.child(e)
			switch name := listedAs(canonical(child.name)); {
			case !isKey(name):
				doc.warnings = append(doc.warnings, doc.at(e.line, "unknown key %s is ignored; the nearest is %s", child.name, nearestKey(name)))
			case strings.Contains(e.key, "."):
				outer, inner, _ := strings.Cut(e.key, ".")
				doc.warnings = append(doc.warnings, doc.at(e.line, "key %s is ignored; indent %s: under %s:", child.name, inner, outer))
			default:
				warnOfUnknownKeys(child)
			}
		}
	}
}

// nearestKey also finds a key that is spelt right but indented too little.
func nearestKey(name string) string {
	names := keyNames()
	for _, key := range names {
		if strings.HasSuffix(key, "."+name) {
			return key
		}
	}
	return Nearest(name, names)
}

func readConstraint(f field) string {
	text := f.asText()
	if text != "" {
		if _, err := semver.NewConstraint(text); err != nil {
			f.fail(constraintRule, "cannot be %q", text)
		}
	}
	return text
}

func readTest(f field) Test {
	test := Test{
		Command:    f.get("command").asText(),
		Report:     f.get("report").asText(),
		Timeout:    readTimeout(f.get("timeout")),
		Retries:    f.get("retries").asCount(),
		Quarantine: f.get("quarantine").asTexts(),
	}
	if strings.EqualFold(test.Command, noCommand) {
		test.Command = noCommand
	}
	if test.IsAuto() && test.Report != "" {
		f.get("report").fail("remove it, or name the package under test.suites with its own command and report", "cannot be set where test.command is auto")
	}
	taken := map[string]bool{DefaultSuite: test.Command != "" && !test.IsAuto()}
	for _, item := range f.get("suites").each() {
		if test.Waived() {
			f.get("command").fail("remove the command or the suites", "is none, but there are suites")
		}
		suite := readSuite(item)
		if taken[suite.Name] {
			item.fail("rename one; test.command is the suite named default", "has two suites named %q", suite.Name)
		}
		taken[suite.Name] = true
		test.Suites = append(test.Suites, suite)
	}
	return test
}

func readSuite(f field) Suite {
	suite := Suite{
		Name:    f.get("name").asText(),
		Paths:   readGlobs(f.get("paths")),
		Dir:     readPath(f.get("dir")),
		Command: f.get("command").asText(),
		Report:  f.get("report").asText(),
	}
	if suite.Name == "" || suite.Name != oneLine(suite.Name) {
		f.get("name").fail("give the suite a short name", "must be one line of text")
	}
	if suite.Command == "" {
		f.get("command").fail("add the command that runs the suite", "is missing")
	}
	return suite
}

func readTimeout(f field) time.Duration {
	text := strings.ToLower(f.orDefault().asText())
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	timeout, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || timeout <= 0 {
		f.fail("write a time above zero, such as 90s or 10m", "cannot be %q", f.text)
	}
	return timeout
}

func readGlobs(f field) []string {
	for _, item := range f.each() {
		if !doublestar.ValidatePattern(item.asText()) {
			item.fail("close its brackets and braces", "has the broken glob %q", item.text)
		}
	}
	return f.asTexts()
}

// readPath reads a path within the repository, alike on every platform.
func readPath(f field) string {
	text := f.asText()
	if text == "" {
		return ""
	}
	clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
	if path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") || strings.Index(clean, ":") == 1 {
		f.fail("write a path from the repository's root", "%q is outside the repository", text)
	}
	return clean
}

// readBranch applies the rules of git check-ref-format --branch, so that the
// name can be read as neither an option nor a revision expression.
func readBranch(f field) string {
	name := f.asText()
	if name == "" {
		return ""
	}
	badPart := func(part string) bool {
		return part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock")
	}
	if name[0] == '-' || name == "HEAD" || name == "@" || name != oneLine(name) || strings.HasSuffix(name, ".") ||
		strings.ContainsAny(name, ` ~^:?*[\`) || strings.Contains(name, "..") || strings.Contains(name, "@{") ||
		slices.ContainsFunc(strings.Split(name, "/"), badPart) {
		f.fail("write a branch name, such as main", "cannot be %q", name)
	}
	return name
}

func readPrefix(f field) string {
	prefix := f.orDefault().asText()
	kind, rest, scoped := strings.Cut(prefix, "(")
	scope, closed := strings.CutSuffix(rest, ")")
	badScope := !closed || scope == "" || strings.ContainsAny(scope, "()") || scope != oneLine(scope)
	if !isName(kind) || scoped && badScope {
		f.fail("write a type or type(scope), such as chore(repo)", "cannot be %q", prefix)
	}
	return prefix
}

func readReview(f field) Review {
	review := Review{Independent: f.get("independent").asSwitch(), Forge: f.get("forge").asSwitch()}
	review.AgentsMaySelfReview = !f.get("independent").asBool(true)
	if signers := f.get("signers"); signers.kind == list {
		review.SignerLines = signers.asTexts()
	} else {
		review.Signers = readPath(signers)
	}
	return review
}

// readTemplate wants a template to tell its branches apart, by id or by title.
func readTemplate(f field, id string) string {
	template := f.asText()
	if template == "" {
		return ""
	}
	_, err := branching.Name(template, branching.Names{Story: "1", Phase: "1", Milestone: "1", Title: "a"})
	if err != nil || !strings.Contains(template, id) && !strings.Contains(template, "{slug}") {
		f.fail("write a branch name with "+id+" or {slug} in it; {story}, {phase} and {milestone} are known too", "cannot be %q", template)
	}
	return template
}
