package tasks

import (
	"errors"
	"os"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// trustPath names the file whose presence lets a command run in this clone. A
// ledger cannot say that, since anyone who can push may write to it.
func trustPath(p *project.Project, command string) string {
	return p.Repo.LocalPath("trusted", journal.Digest(command))
}

// TrustCommands is for commands that were typed here, or that a person has seen.
func TrustCommands(p *project.Project, commands ...string) (err error) {
	for _, command := range untrusted(p, commands) {
		err = errors.Join(err, gitstate.WriteLocal(trustPath(p, command), nil))
	}
	return err
}

func untrusted(p *project.Project, commands []string) []string {
	unseen := []string{}
	for _, command := range commands {
		if _, err := os.Stat(trustPath(p, command)); err != nil && command != "" && !slices.Contains(unseen, command) {
			unseen = append(unseen, command)
		}
	}
	return unseen
}

func requireTrusted(p *project.Project, commands []string, consent project.Consent) error {
	unseen := untrusted(p, commands)
	if len(unseen) == 0 {
		return nil
	} else if consent != nil && consent(unseen) {
		return TrustCommands(p, unseen...)
	}
	return refusal.New("UNTRUSTED_COMMAND", "this comes from an imported or fetched plan, and no person has seen it here").
		WithDetails(unseen...).WithFix("a person reads it, and runs git pf task trust")
}

// Trust lets the commands of a story's open tasks and checkpoints run, and returns those that could not before.
func Trust(p *project.Project, id string, consent project.Consent) ([]string, error) {
	if err := p.RequirePerson("trusting a command"); err != nil {
		return nil, err
	}
	state, err := p.LiveStory(id)
	if err != nil {
		return nil, err
	}
	unseen := untrusted(p, CommandsOf(state.Tasks, state.Checkpoints))
	return unseen, requireTrusted(p, unseen, consent)
}

// CommandsOf lists what the open tasks and checkpoints would run.
func CommandsOf(tasks []story.Task, checkpoints []story.Checkpoint) []string {
	var commands []string
	for _, task := range tasks {
		if task.Status == "" || task.IsOpen() {
			commands = append(commands, task.Check)
		}
	}
	for _, checkpoint := range checkpoints {
		if checkpoint.Status == "" || checkpoint.IsOpen() {
			commands = append(commands, automation(checkpoint)...)
		}
	}
	return commands
}
