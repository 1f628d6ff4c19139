package tasks

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AddCheckpoint makes a story wait for a person.
func AddCheckpoint(p *project.Project, id string, checkpoint story.Checkpoint) (project.Result, error) {
	if err := checkCheckpoint(checkpoint); err != nil {
		return project.Result{}, err
	}
	if err := TrustCommands(p, automation(checkpoint)...); err != nil {
		return project.Result{}, err
	}
	return p.Decide(id, func(state story.State) (story.Event, error) { return checkpointAdded(p, state, checkpoint), nil })
}

func checkpointAdded(p *project.Project, state story.State, checkpoint story.Checkpoint) story.Event {
	checkpoint.Item = newItem(checkpoint.Text)
	event := p.NewEvent(state, story.Checkpointed, checkpoint.Text)
	event.Checkpoints = []story.Checkpoint{checkpoint}
	return event
}

func checkCheckpoint(c story.Checkpoint) error {
	const usage = `git pf checkpoint add --type human-verify|decision|human-action "TEXT"`
	const decisionUsage = `git pf checkpoint add --type decision "TEXT" --option a --option b=NAME`
	ids := c.OptionIDs()
	all := slices.Concat([]string{c.Text, c.Detail}, automation(c), ids)
	seen := map[string]bool{}
	for _, option := range c.Options {
		folded := strings.ToLower(option.ID)
		if folded == "" || seen[folded] || strings.ContainsAny(folded, "\r\n") {
			return refusal.BadUsage("each option needs a one-line id of its own, and %.40q is none", option.ID).WithFix(decisionUsage)
		}
		seen[folded], all = true, append(all, option.Name)
	}
	for _, text := range []string{c.Text, strings.Join(all, "")} {
		if err := project.CheckText(text, "checkpoint's text", usage); err != nil {
			return err
		}
	}
	address, err := url.Parse(c.URL)
	switch {
	case c.Type == "":
		return refusal.BadUsage("the checkpoint's type is missing").WithFix(usage)
	case !c.Type.Valid():
		return refusal.BadUsage("%.40q is no type of checkpoint", c.Type).WithFix(usage)
	case c.Type != story.Decision && (len(ids) > 0 || c.AutoSelect != ""):
		return refusal.BadUsage("only a decision has options").WithFix(decisionUsage)
	case c.Type == story.Decision && len(ids) < 2:
		return refusal.BadUsage("a decision needs at least two options").WithFix(decisionUsage)
	case c.AutoSelect != "" && !seen[strings.ToLower(c.AutoSelect)]:
		return refusal.BadUsage("--auto-select names %.40q, which is no option", c.AutoSelect).WithFix("--auto-select %s", strings.Join(ids, "|"))
	case c.Type != story.HumanVerify && (len(c.Commands) > 0 || c.URL != ""):
		return refusal.BadUsage("only a human-verify has commands or a URL").WithFix("put them in --detail")
	case slices.ContainsFunc(c.Commands, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return refusal.BadUsage("a command is empty").WithFix(`--command "COMMAND"`)
	case c.URL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return refusal.BadUsage("%.80q is no http or https URL", c.URL).WithFix("--url http://localhost:3000/")
	}
	return nil
}

// OfferCheckpoint shows a due checkpoint once its automation works, and records the
// answer if one is typed. Without one, the result is zero. A server that was started for it is up while the person is asked.
func OfferCheckpoint(ctx context.Context, p *project.Project, state story.State, checkpoint story.Checkpoint) (project.Result, error) {
	started, err := prepare(ctx, p, state, checkpoint)
	if err != nil {
		return project.Result{}, err
	} else if started == nil {
		return ask(p, state, checkpoint)
	}
	defer started.Stop()
	p.Observer.Done("the server (%s) answers at %s", started.Command, checkpoint.URL)
	result, err := ask(p, state, checkpoint)
	switch {
	case ctx.Err() != nil:
	case started.HasEnded():
		p.Observer.Warn("%s meanwhile", started.Ending())
		p.Observer.Relay(started.LastOutput())
	case !result.Recorded():
		p.Observer.Warn("the server stops now. To see the page, a person runs git pf checkpoint resolve %s on a terminal, which serves it until they answer", checkpoint.ID)
	}
	return result, err
}

func ask(p *project.Project, state story.State, checkpoint story.Checkpoint) (project.Result, error) {
	if p.Person.Offer == nil {
		return project.Result{}, nil
	}
	typed := p.Person.Offer(checkpoint, waitingCommand(p, state, checkpoint))
	if strings.TrimSpace(typed) == "" {
		return project.Result{}, nil
	}
	given, err := readAnswer(checkpoint, typed)
	if err != nil {
		return project.Result{}, err
	}
	return recordAnswer(p, state.ID, checkpoint, given)
}

// resolveCommand gives the command that answers a checkpoint.
func resolveCommand(checkpoint story.Checkpoint) string {
	command := "git pf checkpoint resolve " + checkpoint.ID
	switch checkpoint.Type {
	case story.HumanVerify:
		return command + " " + approved
	case story.Decision:
		return command + " --select " + strings.Join(checkpoint.OptionIDs(), "|")
	}
	return command + " " + completed
}

func describeCheckpoint(checkpoint story.Checkpoint) string {
	return "checkpoint " + checkpoint.ID + " (" + commits.Shorten(checkpoint.Text, 60) + ")"
}
