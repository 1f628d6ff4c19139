package brief

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"gitpf/internal/agents/role"
	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

func lines(texts ...string) string { return strings.Join(given(texts...), "\n") }

// request is what the story asks for.
func (w *writer) request() []section {
	state, epic, more := w.state, w.work.Epic, w.command("story show")
	objective := ""
	if state.Plan != nil {
		objective = state.Plan.Objective
	}
	return []section{
		{title: "Story", weight: 6, more: more, entries: given(lines(state.Title, state.Card.Description), labelled("Objective", objective))},
		{title: "Acceptance criteria", weight: 8, more: more, entries: state.Card.NumberedCriteria()},
		{title: "Scope", weight: 2, more: more, entries: given(strings.Join(state.Scope, ", "))},
		{title: "Must-haves", weight: 4, more: w.command("verify wiring"), entries: w.mustHaves()},
		{title: "Epic", weight: 5, more: "git pf epic show " + refusal.ShellWord(epic.ID), entries: given(
			lines(labelled(epic.ID, epic.Title), labelled("Goal", epic.Goal)), epic.Context, labelled("Success", strings.Join(epic.Criteria, "; ")))},
	}
}

func (w *writer) mustHaves() []string {
	must := w.state.MustHaves
	if must == nil {
		return nil
	}
	entries := slices.Clone(must.Truths)
	for _, file := range must.Artifacts {
		entries = append(entries, strings.Join(given("File "+file.Path, file.Provides,
			labelled("contains", strings.Join(file.Contains, ", ")), labelled("exports", strings.Join(file.Exports, ", "))), "; "))
	}
	for _, link := range must.KeyLinks {
		entries = append(entries, "Link "+link.String())
	}
	return append(entries, given(labelled("Requirements", strings.Join(must.Requirements, ", ")))...)
}

// phase is what the workflow asks of this phase, and what stands in its way.
func (w *writer) phase() ([]section, error) {
	phase := w.state.Current()
	asked := section{title: "This phase", weight: 6, entries: given(role.ForCompany(phase.Instructions, w.Headless)), more: "git pf workflow show " + name(w.state.Workflow.Name)}
	var files []section
	for _, gate := range []*story.Gate{phase.EntryGate, phase.Gate} {
		if gate == nil {
			continue
		}
		asked.entries = append(asked.entries, given(labelled("Gate "+gate.Type, gate.Condition), labelled("The gate runs", gate.Command))...)
		path := policy.GatePath(*gate)
		if gate.Kind != story.Asserted || !fs.ValidPath(path) {
			continue
		}
		file, err := peers.ReadFile(w.work.Files, path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		files = append(files, section{title: "Gate " + name(gate.Type), weight: 6, entries: given(peers.Text(file.Data)), more: "cat " + name(path)})
	}
	for _, route := range phase.Routes {
		asked.entries = append(asked.entries, fmt.Sprintf("The event %s leads to %s.", route.On, route.To))
	}
	failure := section{title: "Last failed attempt", weight: 5, entries: given(w.state.LastFailure()), more: w.command("log")}
	if w.state.Failures > 0 {
		failure.lead = fmt.Sprintf("Failed attempts in a row: %d. At %d a person must look.", w.state.Failures, story.MaxFailures)
	}
	due := section{title: "Due checkpoints", weight: 3, more: w.command("checkpoint list"), entries: each(w.state.DueCheckpoints(), func(c story.Checkpoint) string {
		return lines(fmt.Sprintf("%s (%s): %s", c.ID, c.Type, c.Text), c.Detail, labelled("Options", strings.Join(c.OptionIDs(), ", ")))
	})}
	return slices.Concat([]section{asked}, files, []section{failure, due}), nil
}

func (w *writer) tasks() section {
	open, more := w.state.OpenTasks(), w.command("task list")
	if w.Agent == worker && len(open) > 0 {
		return section{title: "Your task", lead: "Do this task, and no other.", weight: 24, more: more + " --json", entries: taskParts(open[0])}
	}
	tasks := section{title: "Open tasks", weight: 6, more: more, entries: each(open, func(t story.Task) string {
		if w.Full {
			return lines(taskParts(t)...)
		}
		return "Task " + t.ID + ": " + t.Text
	})}
	if len(w.state.Tasks) > 0 {
		tasks.lead = fmt.Sprintf("Open: %d of %d.", len(open), len(w.state.Tasks))
	}
	return tasks
}

// taskParts has the action last, since it is the part that can be long.
func taskParts(t story.Task) []string {
	order := ""
	if t.TDD {
		order = "Commit its test before its code."
	}
	return given("Task "+t.ID+": "+t.Text, labelled("Check", cmp.Or(t.Check, t.Verify)), labelled("Done when", t.DoneWhen),
		order, labelled("Files", strings.Join(t.Files, ", ")), labelled("Action", t.Action))
}
