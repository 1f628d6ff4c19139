package tasks

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/signin"
	"gitpf/internal/story"
)

// Execution is how a command ended.
type Execution struct {
	Status int `json:"exit_status"`
	// Checkpoint is set where the command waits for a sign-in.
	Checkpoint *story.Checkpoint `json:"checkpoint,omitempty"`
}

// Exec runs a command. If that fails for want of a sign-in, the story waits for one.
func Exec(p *project.Project, id string, command signin.Command) (Execution, error) {
	state, err := p.LiveStory(id)
	if err != nil && id != "" {
		return Execution{}, err
	}
	ended, err := command.Run(p.Person.Streams)
	execution := Execution{Status: ended.Status}
	switch {
	case err != nil:
		return execution, err
	case ended.Status == 0:
		return execution, forgetRerun(p, state, command)
	case !ended.WantsSignIn:
		return execution, nil
	case state.Status != story.Open && state.Status != story.Planned:
		p.Observer.Warn("%s wants a sign-in; with no open story here, no checkpoint was made", command.Program())
		return execution, nil
	}
	if state, err = awaitSignIn(p, state.ID, command); err != nil {
		return execution, err
	}
	checkpoint, _ := signInCheckpoint(state, command)
	execution.Checkpoint = &checkpoint
	result, err := ask(p, state, checkpoint)
	if !result.Recorded() {
		p.Observer.Warn("%s runs again once a person runs %s", command.Program(), resolveCommand(checkpoint))
		return execution, err
	}
	again, err := RunAgain(p, result)
	if again != nil {
		execution = *again
	}
	return execution, err
}

func signInText(command signin.Command) string { return "Sign in for " + command.Program() }

// signInCheckpoint finds the one checkpoint that a program's sign-ins have in a story.
func signInCheckpoint(state story.State, command signin.Command) (story.Checkpoint, bool) {
	for _, checkpoint := range state.Checkpoints {
		if checkpoint.Type == story.HumanAction && checkpoint.Text == signInText(command) {
			return checkpoint, true
		}
	}
	return story.Checkpoint{}, false
}

// awaitSignIn opens the program's checkpoint, and keeps the command in place of an earlier try.
func awaitSignIn(p *project.Project, id string, command signin.Command) (state story.State, err error) {
	err = p.Locked(func() error {
		if state, err = p.LiveStory(id); err != nil {
			return err
		}
		checkpoint, found := signInCheckpoint(state, command)
		if !checkpoint.IsOpen() {
			event := checkpointAdded(p, state, story.Checkpoint{
				Item: story.Item{Text: signInText(command)}, Type: story.HumanAction,
				Detail: "It failed to authenticate. Once this is resolved in the clone where that happened, the command runs again.",
			})
			if found {
				event.Checkpoints, event.Outcomes = nil, []story.Outcome{{Key: checkpoint.Key, Status: story.Open}}
			}
			result, err := p.Append(state, event, nil)
			if err != nil {
				return err
			}
			state = result.State
			checkpoint, _ = signInCheckpoint(state, command)
		}
		return keepRerun(rerunPath(p, state, checkpoint.Key), command)
	})
	return state, err
}

// rerunPath names a waiting command after the event that last opened its checkpoint,
// so that one whose wait ended in another clone never runs.
func rerunPath(p *project.Project, state story.State, key string) string {
	var opened gitstate.OID
	for _, event := range state.Events {
		if slices.ContainsFunc(event.Checkpoints, func(c story.Checkpoint) bool { return c.Key == key }) ||
			slices.ContainsFunc(event.Outcomes, func(o story.Outcome) bool { return o.Key == key && o.Status == story.Open }) {
			opened = event.ID
		}
	}
	return p.Repo.LocalPath("exec", string(opened)+".json")
}

func keepRerun(path string, command signin.Command) error {
	data, err := json.Marshal(command)
	if err != nil {
		return err
	}
	// Arguments may hold secrets.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return gitstate.WriteLocal(path, data)
}

// readRerun gives nil where no command waits.
func readRerun(path string) (command *signin.Command, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(data, &command) != nil || command == nil || len(command.Args) == 0 {
		return nil, refusal.CannotCheck("DAMAGED_FILE", "%s holds no command", path).WithFix("delete it, and run the command yourself")
	}
	return command, nil
}

// forgetRerun keeps a waiting command that has now succeeded from running twice.
func forgetRerun(p *project.Project, state story.State, command signin.Command) error {
	checkpoint, _ := signInCheckpoint(state, command)
	if !checkpoint.IsOpen() {
		return nil
	}
	path := rerunPath(p, state, checkpoint.Key)
	if waiting, err := readRerun(path); waiting == nil || waiting.Dir != command.Dir || !slices.Equal(waiting.Args, command.Args) {
		return err
	}
	return os.Remove(path)
}

// waitingCommand returns the command line that runs again once a checkpoint is resolved here, or "".
func waitingCommand(p *project.Project, state story.State, checkpoint story.Checkpoint) string {
	if command, _ := readRerun(rerunPath(p, state, checkpoint.Key)); command != nil {
		return commandLine(*command)
	}
	return ""
}

func commandLine(command signin.Command) string {
	var words []string
	for _, arg := range command.Args {
		words = append(words, refusal.ShellWord(arg))
	}
	return strings.Join(words, " ")
}

// RunAgain runs the command that waited for the checkpoint just resolved. It gives nil where none did.
func RunAgain(p *project.Project, resolved project.Result) (*Execution, error) {
	path := rerunPath(p, resolved.State, resolved.Event.Outcomes[0].Key)
	command, err := readRerun(path)
	if command == nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	p.Observer.Done("running again: %s", commandLine(*command))
	execution, err := Exec(p, resolved.State.ID, *command)
	return &execution, err
}
