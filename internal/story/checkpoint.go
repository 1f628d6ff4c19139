package story

import "slices"

// CheckpointType says what a person is needed for.
type CheckpointType string

// The types of checkpoint.
const (
	HumanVerify CheckpointType = "human-verify"
	Decision    CheckpointType = "decision"
	HumanAction CheckpointType = "human-action"
)

// Valid reports whether the type is one of the three.
func (t CheckpointType) Valid() bool { return t == HumanVerify || t == Decision || t == HumanAction }

// Checkpoint is a place where a story waits for a person. Its text is what was built, what is to be decided, or what is to be done.
type Checkpoint struct {
	Item
	Type CheckpointType `json:"type"`
	// Detail is how to verify, the decision's context, or the instructions.
	Detail     string   `json:"detail,omitempty"`
	Options    []Option `json:"options,omitempty"`
	AutoSelect string   `json:"auto_select,omitempty"`
	// AlwaysAsk keeps workflow.auto_advance from passing it.
	AlwaysAsk bool `json:"always_ask,omitempty"`
	// Commands must succeed, and URL answer, before a person is asked to look.
	Commands []string `json:"commands,omitempty"`
	URL      string   `json:"url,omitempty"`
	// After holds the keys of the tasks that come first.
	After []string `json:"after,omitempty"`

	Answer    string `json:"answer,omitempty"`
	Automatic bool   `json:"automatic,omitempty"`

	// goAhead is set on those that the fold adds, which no event can pose as.
	goAhead bool
}

// Option is one answer to a decision.
type Option struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Pros string `json:"pros,omitempty"`
	Cons string `json:"cons,omitempty"`
}

// OptionIDs lists the answers that a decision takes.
func (c Checkpoint) OptionIDs() []string {
	var ids []string
	for _, option := range c.Options {
		ids = append(ids, option.ID)
	}
	return ids
}

func (c *Checkpoint) restate(from Checkpoint) {
	from.Item, from.Answer, from.Automatic = c.Item, c.Answer, c.Automatic
	*c = from
}

// settle takes an answer. One that leaves the checkpoint open described issues,
// and it is due again once their tasks are closed.
// Only clones that were apart can choose differently, or approve past another's issues: a person is then asked again.
func (c *Checkpoint) settle(outcome Outcome, event Event, tasks []Task) {
	chosenOtherwise := c.Type == Decision && slices.Contains(event.disputed, c.Key)
	unmended := c.Type == HumanVerify && c.IsOpen() && c.Answer != "" &&
		slices.ContainsFunc(tasks, func(t Task) bool { return t.IsOpen() && slices.Contains(c.After, t.Key) })
	switch {
	case outcome.Status == Done && unmended:
		return
	case outcome.Status == Done && chosenOtherwise:
		outcome = Outcome{Status: Open}
	}
	c.Status, c.Answer, c.Automatic = outcome.Status, outcome.Answer, outcome.Automatic
	c.After = slices.Clip(c.After)
	for _, task := range event.Tasks {
		c.After = append(c.After, task.Key)
	}
}

// Checkpoint returns the checkpoint with a key, or zero.
func (s State) Checkpoint(key string) Checkpoint {
	for _, checkpoint := range s.Checkpoints {
		if checkpoint.Key == key {
			return checkpoint
		}
	}
	return Checkpoint{}
}

// DueCheckpoints lists the open checkpoints that no open task comes before.
func (s State) DueCheckpoints() []Checkpoint {
	waiting := map[string]bool{}
	for _, task := range s.Tasks {
		waiting[task.Key] = task.IsOpen()
	}
	return slices.DeleteFunc(slices.Clone(s.Checkpoints), func(c Checkpoint) bool {
		return !c.IsOpen() || slices.ContainsFunc(c.After, func(key string) bool { return waiting[key] })
	})
}
