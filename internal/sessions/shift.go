package sessions

import (
	"errors"
	"os"

	"gitpf/gitstate"
)

const (
	// AgentVariable is set for every agent that git pf starts.
	AgentVariable = "PF_AGENT"
	storyVariable = "PF_STORY"
	phaseVariable = "PF_PHASE"
)

// Shift is the part of a story that an agent was started for.
type Shift struct {
	Story   string `json:"story"`
	Phase   string `json:"phase"`
	Agent   string `json:"agent"`
	Session string `json:"session"`
	// From is the commit that the agent found.
	From gitstate.OID `json:"from,omitempty"`
	// Headless means that nobody reads the agent's questions.
	Headless bool `json:"headless,omitempty"`
	// Sandboxed means that the agent's commands may fail where git pf run's would not.
	Sandboxed bool `json:"sandboxed,omitempty"`
}

// Env tells the agent its shift.
func (s Shift) Env() []string {
	return []string{storyVariable + "=" + s.Story, phaseVariable + "=" + s.Phase, AgentVariable + "=" + s.Agent, Variable + "=" + s.Session}
}

// Inherited returns the shift that this process was started for, which may be over.
func Inherited() (Shift, bool) {
	shift := Shift{Story: os.Getenv(storyVariable), Phase: os.Getenv(phaseVariable), Agent: os.Getenv(AgentVariable), Session: os.Getenv(Variable)}
	return shift, shift.Agent != "" && shift.Phase != ""
}

func (s Store) shiftPath() string { return s.repo.WorktreePath("shift.json") }

// BeginShift says who works in this work tree until end is called. An agent can
// change its environment, so its commands are held to this instead. The caller holds the run lock.
func (s Store) BeginShift(shift Shift) (end func(), err error) {
	return s.EndShift, write(s.shiftPath(), shift)
}

// EndShift says that nobody works here.
func (s Store) EndShift() { _ = os.Remove(s.shiftPath()) }

// LastShift returns the shift that was not ended, also if its run was killed.
func (s Store) LastShift() (Shift, bool) { return read[Shift](s.shiftPath()) }

// Shift returns the shift of a run that is alive.
func (s Store) Shift() (Shift, bool) {
	shift, found := s.LastShift()
	if !found {
		return shift, false
	}
	unlock, err := s.repo.LockRun(0)
	if err == nil {
		unlock()
	}
	return shift, errors.Is(err, gitstate.ErrBusy)
}

// IsHeadless reports whether this process works for a shift that no person attends.
func (s Store) IsHeadless() bool {
	shift, found := s.LastShift()
	return found && shift.Headless && shift.Session == os.Getenv(Variable)
}
