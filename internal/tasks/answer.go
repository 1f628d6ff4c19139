package tasks

import (
	"context"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// The words that close a human-verify and a human-action.
const (
	approved  = "approved"
	completed = "done"
)

// noIssue holds answers that neither approve nor describe anything. As a task, one would take a waiver to be rid of.
var noIssue = []string{"y", "yes", "n", "no", "ok", "okay", "approve", "lgtm", "looks good", "pass", "passed", completed}

var listMarker = lazy.Regexp(`^([-*+•]|\d{1,3}[.)])(\s+|$)(\[ \]\s*)?`)

// answer closes a checkpoint, unless it has issues.
type answer struct {
	text      string
	issues    []string
	automatic bool
}

// ResolveRequest answers a checkpoint. With no answer, the person is asked.
type ResolveRequest struct {
	Story string
	// ID may be empty where one checkpoint is due. With no Answer, it is taken for that unless a checkpoint has it.
	ID     string
	Answer *string
	// Selects means that the answer was given as a decision's.
	Selects bool
}

// ResolveCheckpoint records a person's answer.
func ResolveCheckpoint(ctx context.Context, p *project.Project, request ResolveRequest) (project.Result, error) {
	if err := p.RequirePerson("answering a checkpoint"); err != nil {
		return project.Result{}, err
	}
	state, err := p.LiveStory(request.Story)
	if err != nil {
		return project.Result{}, err
	}
	// A number is an id even if it is a wrong one: as an answer it would become a task.
	if request.Answer == nil && strings.Trim(request.ID, "#0123456789.") != "" &&
		!slices.ContainsFunc(state.Checkpoints, func(c story.Checkpoint) bool { return c.Is(request.ID) }) {
		request.ID, request.Answer = "", new(request.ID)
	}
	checkpoint, err := request.target(state)
	switch {
	case err != nil:
		return project.Result{}, err
	case !checkpoint.IsOpen():
		return project.Result{}, alreadyClosed(checkpoint)
	case request.Selects && checkpoint.Type != story.Decision:
		return project.Result{}, refusal.BadUsage("%s is no decision", describeCheckpoint(checkpoint)).WithFix("%s", resolveCommand(checkpoint))
	case request.Answer == nil:
		result, err := OfferCheckpoint(ctx, p, state, checkpoint)
		if err == nil && !result.Recorded() {
			err = refusal.New("NO_ANSWER", "%s got no answer", describeCheckpoint(checkpoint)).WithFix("%s", resolveCommand(checkpoint))
		}
		return result, err
	}
	given, err := readAnswer(checkpoint, *request.Answer)
	if err == nil && len(given.issues) == 0 {
		err = requireWorking(ctx, p, state, checkpoint)
	}
	if err != nil {
		return project.Result{}, err
	}
	return recordAnswer(p, state.ID, checkpoint, given)
}

func (r ResolveRequest) target(state story.State) (story.Checkpoint, error) {
	if r.ID != "" {
		return Pick(state.Checkpoints, r.ID, "checkpoint")
	}
	switch due := state.DueCheckpoints(); {
	case len(due) == 0:
		return story.Checkpoint{}, refusal.New("NO_CHECKPOINT", "no checkpoint of story %s is due", state.ID).WithFix("git pf checkpoint list")
	case len(due) > 1 && r.Answer != nil:
		return r.among(due)
	default:
		return due[0], nil
	}
}

// among finds the one checkpoint that the answer closes. It never advises one that the answer is not for.
func (r ResolveRequest) among(due []story.Checkpoint) (story.Checkpoint, error) {
	closed := slices.DeleteFunc(slices.Clone(due), func(checkpoint story.Checkpoint) bool {
		given, err := readAnswer(checkpoint, *r.Answer)
		return err != nil || len(given.issues) > 0 || r.Selects && checkpoint.Type != story.Decision
	})
	if len(closed) == 1 {
		return closed[0], nil
	} else if len(closed) > 1 {
		due = closed
	}
	refused := refusal.New("WHICH_CHECKPOINT", "%d checkpoints are due, and none is named", len(due)).WithFix("git pf checkpoint resolve ID ANSWER")
	for _, checkpoint := range due {
		refused.Details = append(refused.Details, describeCheckpoint(checkpoint)+" is a "+string(checkpoint.Type))
	}
	return story.Checkpoint{}, refused
}

func alreadyClosed(checkpoint story.Checkpoint) error {
	return refusal.New("CHECKPOINT_CLOSED", "%s is already %s", describeCheckpoint(checkpoint), checkpoint.Status).WithFix("git pf checkpoint list")
}

func readAnswer(checkpoint story.Checkpoint, typed string) (answer, error) {
	if err := project.CheckText(typed, "answer", resolveCommand(checkpoint)); err != nil {
		return answer{}, err
	}
	typed = strings.TrimSpace(typed)
	says := func(word string) bool {
		return strings.EqualFold(typed, word) || strings.EqualFold(strings.Trim(typed, `"'.!`), word)
	}
	takes := []string{completed}
	switch checkpoint.Type {
	case story.HumanVerify:
		if issues := issuesIn(typed); !says(approved) && !slices.ContainsFunc(noIssue, says) && len(issues) > 0 {
			return answer{text: typed, issues: issues}, nil
		}
		takes = []string{approved}
	case story.Decision:
		takes = checkpoint.OptionIDs()
	}
	if slices.Contains(takes, typed) {
		return answer{text: typed}, nil
	} else if at := slices.IndexFunc(takes, says); at >= 0 {
		return answer{text: takes[at]}, nil
	}
	return answer{}, refusal.New("BAD_ANSWER", "%s takes %s, not %.40q", describeCheckpoint(checkpoint), strings.Join(takes, " / "), typed).
		WithFix("%s", resolveCommand(checkpoint))
}

// issuesIn takes each line or list item for an issue. An indented line goes on
// with the item above it, and a line that only introduces a list is none.
func issuesIn(text string) []string {
	var issues [][]string
	inItem := false
	for line := range strings.Lines(text) {
		words := strings.TrimSpace(line)
		marker := listMarker.FindString(words)
		switch last := len(issues) - 1; {
		case words == marker:
			inItem = false
		case marker == "" && inItem && strings.ContainsAny(line[:1], " \t"):
			issues[last] = append(issues[last], words)
		case marker != "" && !inItem && last == 0 && strings.HasSuffix(issues[0][0], ":"):
			issues[0], inItem = []string{words[len(marker):]}, true
		default:
			issues, inItem = append(issues, []string{words[len(marker):]}), marker != ""
		}
	}
	var joined []string
	for _, issue := range issues {
		joined = append(joined, strings.Join(issue, " "))
	}
	return joined
}

// automaticAnswer is what workflow.auto_advance says, where it may say anything.
func automaticAnswer(checkpoint story.Checkpoint) (given answer, possible bool) {
	if checkpoint.AlwaysAsk || checkpoint.Type == story.HumanAction {
		return answer{}, false
	}
	text := approved
	if checkpoint.Type == story.Decision {
		text = checkpoint.AutoSelect
	}
	given, err := readAnswer(checkpoint, text)
	given.automatic = true
	return given, err == nil
}

func recordAnswer(p *project.Project, id string, checkpoint story.Checkpoint, given answer) (project.Result, error) {
	return p.Decide(id, func(state story.State) (story.Event, error) {
		if now := state.Checkpoint(checkpoint.Key); !now.IsOpen() {
			return story.Event{}, alreadyClosed(now)
		}
		event := p.NewEvent(state, story.Checkpointed, given.text)
		event.Outcomes = []story.Outcome{{Key: checkpoint.Key, Status: story.Done, Answer: given.text, Automatic: given.automatic}}
		for _, issue := range given.issues {
			event.Outcomes[0].Status, event.Tasks = story.Open, append(event.Tasks, story.Task{Item: newItem(issue)})
		}
		if given.automatic && checkpoint.Type == story.HumanVerify {
			event.Waivers = []story.Waiver{{Kind: story.AutoVerified, Reason: "no person looked at " + describeCheckpoint(checkpoint)}}
		}
		return event, nil
	})
}
