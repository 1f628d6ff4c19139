package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/agents"
	"gitpf/internal/agents/assignment"
	"gitpf/internal/grants"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// history is what earlier turns left: the worst findings first, and the newest of all else.
func (w *writer) history() []section {
	more := w.command("log")
	findings := story.Noted(w.state.Findings)
	slices.SortStableFunc(findings, func(a, b story.Finding) int { return cmp.Compare(a.Priority, b.Priority) })
	var said, consulted []string
	outcomes := map[string]string{}
	for _, event := range slices.Backward(w.state.Events) {
		advice := event.Consultation
		if event.Void() || advice == nil {
			continue
		}
		if outcomes[advice.Key] = cmp.Or(outcomes[advice.Key], advice.Outcome); advice.Recommendation != "" {
			consulted = append(consulted, lines(labelled(advice.With+" advised", advice.Recommendation), labelled("Outcome", outcomes[advice.Key]),
				labelled("Question", event.Text), labelled("Risks", advice.Risks), labelled("Confidence", advice.Confidence)))
		}
	}
	for _, one := range slices.Backward(w.state.Dossier().Statements) {
		said = append(said, fmt.Sprintf("%s in %s (%s): %s", one.Agent, one.Phase, cmp.Or(string(one.Verdict), string(one.Kind)), one.Text))
	}
	return []section{
		{title: "Open findings", weight: 8, more: more, entries: each(findings, story.Finding.String)},
		{title: "Decisions, newest first", weight: 5, more: more, entries: newestFirst(w.state.Decisions())},
		{title: "Assessments, newest first", weight: 7, more: more, entries: said},
		{title: "Consultations, newest first", weight: 3, more: more, entries: consulted},
	}
}

func newestFirst(entries []string) []string {
	slices.Reverse(entries)
	return entries
}

// review is what only the one who gives the verdict needs.
func (w *writer) review() ([]section, error) {
	if !w.state.Current().Checks(story.Approval) && w.Agent != "reviewer" {
		return nil, nil
	}
	content, err := assignment.ContentOf(w.project, w.state)
	if err != nil {
		return nil, err
	}
	change := fmt.Sprintf("The range is %s..%s. Read all of it: `git diff %s %s`. `%s` adds the evidence, verify's findings and what changed since the last verdict.",
		content.Base.Short(), content.Commit.Short(), content.BaseTree.Short(), content.Tree.Short(), w.command("review"))
	waivers := section{title: "Waivers", lead: "None.", weight: 16, more: w.command("review"), entries: newestFirst(each(w.state.Waivers, story.Waiver.String))}
	if count := len(w.state.Waivers); count > 0 {
		waivers.lead = fmt.Sprintf("Each is a way round a check. Judge every one; there are %d.", count)
	}
	return []section{{title: "The change", lead: change}, waivers}, nil
}

func (w *writer) grants() (section, error) {
	standing, err := grants.StandingOf(w.project)
	if err != nil {
		w.project.Observer.Warn("no grant counts until this is mended: %v", err)
		return section{}, nil
	}
	listed := section{title: "Grants", weight: 3, more: "git pf grant list"}
	for _, rule := range slices.Compact(standing.Deny) {
		listed.entries = append(listed.entries, fmt.Sprintf("Never: %s", rule))
	}
	if standing.Story.Story == w.state.ID {
		for _, rule := range standing.Presets {
			listed.entries = append(listed.entries, fmt.Sprintf("In this phase: %s", rule))
		}
	}
	all, err := grants.Live(w.project)
	for _, grant := range slices.Backward(all) {
		listed.entries = append(listed.entries, strings.TrimSpace(fmt.Sprintf("%s(%s): %s, %s", grant.Tool, grant.Scope, grant.Status, grant.Type)))
	}
	return listed, err
}

func (w *writer) resumePoint() section {
	point, found := sessions.Of(w.project.Repo).ResumePoint(agents.PlaceOf(w.state.Summary()))
	switch more := w.command("prime " + name(w.Agent) + " --full"); {
	case !found:
		return section{}
	case w.Full:
		return section{title: "Resume point", weight: 8, more: "git status", entries: []string{agents.DescribeResumePoint(point)}}
	default:
		return section{title: "Resume point", lead: "An earlier session stopped part-way: `" + more + "` says where."}
	}
}
