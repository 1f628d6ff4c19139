package completion

import (
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/agents/host"
	"gitpf/internal/agents/role"
	"gitpf/internal/grants"
	"gitpf/internal/lazy"
	"gitpf/internal/manual"
	"gitpf/internal/story"
	"gitpf/verify"
)

// value says what a flag takes: by its name, by its placeholder, or as its help lists it.
func (l *line) value(flag manual.Flag) Answer {
	ofEpic := strings.HasPrefix(l.name(), "epic ")
	switch name := flag.Names[len(flag.Names)-1]; {
	case name == "--epic", ofEpic && slices.Contains([]string{"--after", "--drop-dependency", "--depends-on"}, name):
		return l.epics()
	case name == "--story", name == "--onto", strings.HasSuffix(name, "depends-on"):
		return l.stories()
	case name == "--workflow":
		return l.workflows()
	case name == "--task":
		return l.tasks()
	case name == "--event":
		return offer(story.Kinds(), func(kind story.Kind) Offer { return Offer{Word: string(kind)} })
	case name == "--host" && l.name() == "grant export":
		return plain("claude")
	case name == "--select":
		return l.options()
	case name == "--type" && l.name() == "commit":
		return plain(commits.Types()...)
	}
	if words := listed(flag.Summary); len(words) > 0 {
		return plain(words...)
	}
	switch flag.Value {
	case "FILE", "FOLDER", "DIR", "PATH", "GLOB":
		return Answer{Files: true}
	case "PHASE":
		return l.phases("")
	case "AGENT":
		return l.entries(role.List)
	case "HOST":
		return plain(host.Names()...)
	case "PRIORITY":
		return plain("P0", "P1", "P2", "P3")
	case "VERSION":
		return l.milestones()
	}
	return Answer{}
}

var (
	wordList  = lazy.Regexp(`(?::|such as) ([\w-]+(?:(?:, or |, | or )[\w-]+)+)(?:$|[;,]| \()`)
	separator = lazy.Regexp(`, or |, | or `)
)

// listed reads the values out of help such as "the TYPE: once, session or always", so that the two agree.
func listed(help string) []string {
	if found := wordList.FindStringSubmatch(help); found != nil {
		return separator.Split(found[1], -1)
	}
	return nil
}

// argument says what the command takes in the next place.
func (l *line) argument() Answer {
	place := len(l.arguments)
	switch l.name() {
	case "help":
		return commandsOf(l.program.Find(l.arguments...))
	case "commit", "exec", "plan check", "scope add":
		return Answer{Files: true}
	case "verify":
		return l.alternatives()
	case "waive":
		if place > 0 {
			return Answer{Files: place == 1}
		}
		return offer(verify.Rules(), func(rule verify.Rule) Offer { return Offer{Word: rule.ID} })
	case "workflow owner":
		if place == 1 {
			return l.phases(l.arguments[0])
		}
	case "handoff resolve-gate", "handoff complete-phase":
		if place == 1 {
			return l.workflows()
		} else if place == 2 || place == 3 && l.name() == "handoff complete-phase" {
			return l.phases(l.arguments[1])
		}
	case "checkpoint resolve":
		if place == 1 {
			return l.options()
		}
	case "transcript seed", "transcript merge", "transcript copy":
		return Answer{Files: place < 2}
	}
	if place > 0 {
		return Answer{}
	}
	return l.firstArgument()
}

func (l *line) firstArgument() Answer {
	switch l.name() {
	case "start":
		return l.stories(story.Planned)
	case "finish", "resume":
		return l.stories(story.Open)
	case "rename", "redact", "worktree remove", "handoff resolve-gate", "handoff complete-phase":
		return l.stories()
	case "task done", "task drop", "task revert":
		return l.tasks()
	case "checkpoint resolve":
		return Answer{Offers: slices.Concat(l.checkpoints().Offers, l.options().Offers)}
	case "epic start", "epic edit", "epic show", "epic finish":
		return l.epics()
	case "milestone finish":
		return l.milestones()
	case "grant approve", "grant deny":
		return l.grants(func(grant grants.Grant) bool { return grant.Status == grants.Pending })
	case "grant revoke":
		return l.grants(func(grant grants.Grant) bool { return grant.Status != grants.Pending })
	case "workflow show", "workflow owner":
		return l.workflows()
	case "role show", "prime", "consult", "model resolve", "handoff marker":
		return l.entries(role.List)
	case "guide":
		return l.entries(role.Guides)
	case "theme show":
		return l.entries(role.Themes)
	case "sync":
		return l.remotes()
	case "completion":
		return l.alternatives()
	case "story add":
		return Answer{}
	}
	switch first := l.placeholder(); {
	case first == "[ID]", first == "[STORY]":
		return l.stories()
	case strings.HasPrefix(first, "FILE"), strings.HasPrefix(first, "[DIR"), strings.HasPrefix(first, "[PATH"):
		return Answer{Files: true}
	}
	return Answer{}
}

// placeholder is what the command's usage shows first.
func (l *line) placeholder() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(l.command.Usage[0], l.command.Name+" "), " ")
	return first
}

// alternatives are those of a placeholder such as [stubs|tests].
func (l *line) alternatives() Answer {
	return plain(strings.Split(strings.Trim(l.placeholder(), "[]"), "|")...)
}
