package tasks

import (
	"context"

	"gitpf/commits"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// PassCheckpoints settles the due checkpoints as a gate would, and refuses if one still waits.
func PassCheckpoints(ctx context.Context, p *project.Project, id string) error {
	state, err := p.OpenStory(id)
	if err == nil {
		_, err = RequireNothingWaiting(ctx, p, state)
	}
	if refusal.HasCode(err, codeOpenTasks) {
		return nil
	}
	return err
}

// The codes of a gate that waits. Neither is a failed attempt.
const (
	codeOpenCheckpoint = "OPEN_CHECKPOINT"
	codeOpenTasks      = "OPEN_TASKS"
)

// RequireNothingWaiting keeps a gate shut while a checkpoint is due. Tasks count
// only where the work is said to be complete, so red may be left with them open.
func RequireNothingWaiting(ctx context.Context, p *project.Project, state story.State) (story.State, error) {
	for {
		var err error
		if state, err = autoAdvance(ctx, p, state); err != nil {
			return state, err
		}
		due := state.DueCheckpoints()
		if len(due) == 0 {
			return state, RequireClosed(state)
		}
		answered, err := OfferCheckpoint(ctx, p, state, due[0])
		if err != nil {
			return state, err
		} else if !answered.Recorded() {
			return state, refusal.New(codeOpenCheckpoint, "%s waits for a person", describeCheckpoint(due[0])).WithFix("%s", resolveCommand(due[0]))
		}
		if _, err := RunAgain(p, answered); err != nil {
			return state, err
		}
		if state, err = p.Reread(state); err != nil {
			return state, err
		}
		// Issues keep even a gate shut that open tasks do not.
		if issues := len(answered.Event.Tasks); issues > 0 {
			return state, refusal.New(codeOpenTasks, "%s has issues, now tasks: %d", describeCheckpoint(due[0]), issues).WithFix("git pf task list")
		}
	}
}

// autoAdvance settles the due checkpoints that workflow.auto_advance may, in their order,
// up to the first that needs a person. It returns the story as it is then.
func autoAdvance(ctx context.Context, p *project.Project, state story.State) (story.State, error) {
	due := state.DueCheckpoints()
	if len(due) == 0 {
		return state, nil
	}
	config, _, err := p.ConfigFor(state)
	if err != nil || !config.Workflow.AutoAdvance {
		return state, err
	}
	for _, checkpoint := range due {
		given, possible := automaticAnswer(checkpoint)
		// To pass a human-verify is a waiver, and a reviewer must see those.
		if !possible || checkpoint.Type == story.HumanVerify && state.PastReview() {
			break
		}
		if err := requireWorking(ctx, p, state, checkpoint); err != nil {
			return state, err
		}
		result, err := recordAnswer(p, state.ID, checkpoint, given)
		if err != nil {
			return state, err
		}
		state = result.State
		p.Observer.Done("auto_advance answered %s: %s", describeCheckpoint(checkpoint), given.text)
	}
	return state, nil
}

// RequireClosed refuses open tasks in a phase that says the work is complete.
func RequireClosed(state story.State) error {
	open, phase := state.OpenTasks(), state.Current()
	if len(open) == 0 || !phase.Checks(story.TestsPass) && !phase.Checks(story.RoadmapWritten) && !phase.Checks(story.Approval) && !state.InLastPhase() {
		return nil
	}
	const shown = 10
	refused := refusal.New(codeOpenTasks, "story %s has open tasks: %d", state.ID, len(open)).
		WithFix(`git pf commit -t TYPE -m TEXT --task %[1]s PATH, then git pf task done %[1]s; or git pf task drop %[1]s --reason "why"`, open[0].ID)
	for _, task := range open[:min(len(open), shown)] {
		refused.Details = append(refused.Details, task.ID+"  "+commits.Shorten(task.Text, 100))
	}
	return refused
}
