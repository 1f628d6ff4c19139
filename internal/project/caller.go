package project

import (
	"errors"
	"os"

	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/signin"
	"gitpf/internal/story"
)

// Person is whoever runs the command. The zero value is nobody.
type Person struct {
	// Offer shows a checkpoint and any command that waits for it, and returns the answer if one was typed.
	Offer   func(checkpoint story.Checkpoint, waiting string) string
	Consent Consent
	Streams signin.Streams
}

// RunByAgent reports whether the command comes from an agent's session.
func (p *Project) RunByAgent() bool { return p.Caller().Session != "" }

// Confirm asks whether a branch may be deleted, and refuses if not.
type Confirm func(branch string) error

// RequirePerson refuses an agent that git pf started, on a host with or without the agent hook.
func (p *Project) RequirePerson(what string) error {
	if _, running := sessions.Of(p.Repo).Shift(); !running || os.Getenv(sessions.AgentVariable) == "" {
		return nil
	}
	return refusal.New("FOR_A_PERSON", "%s is for a person", what).WithFix("end your turn, and say what you need")
}

// AdmitAdviser keeps a tandem partner or a consultant to the commands that change nothing, on a host with or without the agent hook.
func (p *Project) AdmitAdviser(subcommand string) error {
	if sessions.AdviserMay(p.Command, subcommand) {
		return nil
	}
	return RefuseAdviser()
}

// RefuseAdviser comes before anything that writes.
func RefuseAdviser() error {
	kind := sessions.Adviser()
	if kind == "" {
		return nil
	}
	return refusal.New("ONLY_ADVISES", "a %s only advises, and may not commit, consult or change the story", kind).
		WithFix("say what should be done, and leave it to the phase's owner")
}

// endTandem comes before a move is recorded. A partner never holds a story up.
func (p *Project) endTandem(id string) {
	store := sessions.Of(p.Repo)
	if err := errors.Join(store.DismissPartner(id), store.DropNotes(id)); err != nil {
		p.Observer.Warn("could not end the tandem: %v", err)
	}
}

// Caller is the agent that runs a command.
type Caller = sessions.Caller

// Caller returns the agent in whose name events are recorded.
func (p *Project) Caller() Caller {
	if p.ActsFor != "" {
		return Caller{Session: p.ActsFor}
	}
	if p.reviewer.Reviewer {
		return p.reviewer
	}
	return sessions.Of(p.Repo).Caller(p.Command)
}

// FindReviewer finds out whether the hook saw a reviewer subagent run git pf with these arguments.
func (p *Project) FindReviewer(args []string) { p.reviewer = sessions.Of(p.Repo).TakeVerdict(args) }

// Consent shows commands to a person, and reports whether they may run. With nobody to ask it says no.
type Consent func(commands []string) bool
