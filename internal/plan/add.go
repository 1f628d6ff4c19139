package plan

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/peers/planfile"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/text"
)

// AddPlan reads a plan into a story, which it adds to the backlog if it is new.
// A plan that the story has already records nothing, and the result has no event.
func AddPlan(p *project.Project, id, path string) (result project.Result, err error) {
	from, err := readPlan(p, path)
	if err != nil {
		return result, err
	}
	err = p.Locked(func() error {
		if id == "" {
			id = storyFor(p, from)
		}
		state, err := p.LiveStory(id)
		if refusal.HasCode(err, "UNKNOWN_STORY") {
			from.Card.Title = cmp.Or(from.Card.Title, id)
			result, err = addStory(p, id, from.Card)
			state = result.State
		}
		if err != nil {
			return err
		}
		if err := tasks.TrustCommands(p, tasks.CommandsOf(from.Tasks, from.Checkpoints)...); err != nil || state.Plan != nil && state.Plan.Digest == from.Plan.Digest {
			result = project.Result{State: state}
			return err
		}
		event, err := replan(p, state, from)
		if err == nil {
			result, err = p.Append(state, event, nil)
		}
		return err
	})
	return result, err
}

func readPlan(p *project.Project, path string) (peers.Story, error) {
	read, err := peers.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if errors.Is(err, text.ErrTooLarge) {
		return peers.Story{}, refusal.New("TOO_LARGE", "%v", err).WithFix("split the plan")
	} else if err != nil {
		return peers.Story{}, refusal.BadUsage("%v", err).WithFix("name a file that can be read")
	}
	// A path from outside the repository says nothing to other clones, apart from its folder's name.
	source, err := project.FromRoot(p.Repo, path)
	if err != nil {
		absolute, _ := filepath.Abs(path)
		source = filepath.Base(filepath.Dir(absolute)) + "/" + filepath.Base(path)
	}
	file, err := planfile.Parse(source, read.Data)
	if err != nil {
		return peers.Story{}, err
	}
	for _, leftover := range append(read.Undecoded(), file.Leftovers...) {
		p.Observer.Warn("%s:%d: %s", leftover.Path, leftover.Line, leftover.Reason)
	}
	err = cmp.Or(file.CheckAutoSelect(), awaitRecordedPhases(p, &file))
	return file.Story, err
}

// storyFor picks the story that a plan names, if it exists; else the active one, unless
// that has another plan; else a new one.
func storyFor(p *project.Project, from peers.Story) string {
	if _, err := p.Identify(from.ID); from.ID != "" && err == nil {
		return from.ID
	}
	if active, err := p.OpenStory(""); err == nil && (active.Plan == nil || from.ID == "" || active.Plan.Source == from.Plan.Source) {
		return active.ID
	}
	return cmp.Or(from.ID, project.NewID())
}

func replan(p *project.Project, state story.State, from peers.Story) (story.Event, error) {
	var fields []story.Field
	if len(state.Card.Acceptance) == 0 || state.Plan != nil && len(from.Card.Acceptance) > 0 {
		fields = append(fields, story.AcceptanceField)
	}
	if from.ID == state.ID && (state.Plan != nil || len(from.Card.DependsOn) > 0) {
		fields = append(fields, story.DependsOnField)
	}
	switch wanted := from.Card.Workflow; {
	case wanted == "":
	case !state.HasBegun():
		fields = append(fields, story.WorkflowField)
	case wanted == "tdd" && !slices.ContainsFunc(state.Workflow.Phases, func(phase story.Phase) bool { return phase.Checks(story.TestsFail) }):
		p.Observer.Warn("the plan asks for tdd, but story %s has begun on %s, which it keeps", state.ID, state.Workflow.Name)
	}
	card, err := checkCard(p, state.ID, state.Card.With(from.Card, fields))
	event := state.Edit(p.NewEvent(state, story.Replanned, from.Plan.Source), card, fields)
	event.Plan, event.Tasks, event.Checkpoints = from.Plan, from.Tasks, from.Checkpoints
	if err != nil || state.IsDraft() {
		return event, err
	}
	if state.Plan != nil || state.MustHaves != nil || len(state.Scope) > 0 {
		after, err := state.After(event)
		if err != nil {
			return event, err
		}
		event.Waivers = []story.Waiver{{Kind: story.ChangedPlan, Reason: describePlanChange(state, after)}}
	}
	return event, project.RequireReviewAhead(state)
}

func describePlanChange(before, after story.State) string {
	waiting := func(s story.State) (items []string) {
		for _, task := range s.OpenTasks() {
			items = append(items, strings.TrimSuffix(task.Text+": "+task.Check, ": "))
		}
		for _, checkpoint := range s.Checkpoints {
			if checkpoint.IsOpen() {
				items = append(items, checkpoint.Text)
			}
		}
		return items
	}
	changes := []string{
		describeChanges("step", waiting(before), waiting(after)), describeChanges("file", before.Scope, after.Scope),
		describeChanges("criterion", before.Card.Acceptance, after.Card.Acceptance),
	}
	if !reflect.DeepEqual(before.MustHaves, after.MustHaves) {
		changes = append([]string{"changed the must-haves"}, changes...)
	}
	changes = slices.DeleteFunc(changes, func(change string) bool { return change == "" })
	return cmp.Or(strings.Join(changes, "; "), "reworded "+after.Plan.Source)
}
