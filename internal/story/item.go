package story

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"gitpf/gitstate"
)

// Item is what tasks and checkpoints have in common.
type Item struct {
	// ID is the short name that people type. Key is the same in every clone, even
	// where two of them gave out one ID.
	ID     string `json:"id"`
	Key    string `json:"key"`
	Text   string `json:"text"`
	Status Status `json:"status"`
	// FromPlan means that it goes when a new plan lacks it.
	FromPlan bool `json:"from_plan,omitempty"`

	// replaced tells an item that a plan dropped from one that a person did.
	replaced bool
}

// IsOpen reports whether the item still waits.
func (i Item) IsOpen() bool { return i.Status == Open }

// Is reports whether an id as typed names the item.
func (i Item) Is(id string) bool { return strings.TrimPrefix(id, "#") == i.ID }

func (i *Item) replan(stillPlanned bool) {
	switch {
	case i.FromPlan && i.IsOpen() && !stillPlanned:
		i.Status, i.replaced = Dropped, true
	case i.replaced && stillPlanned:
		i.Status, i.replaced = Open, false
	}
}

// KeyOf makes a key from what identifies an item, so that a plan read again keeps its progress.
func KeyOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// Outcome changes the status of the task or checkpoint with a key.
type Outcome struct {
	Key    string `json:"key"`
	Status Status `json:"status"`
	// Commits are a task's, and Checked means that its check was run and passed.
	Commits []gitstate.OID `json:"commits,omitempty"`
	Checked bool           `json:"checked,omitempty"`
	// Answer is a checkpoint's, and Automatic means that no person gave it.
	Answer    string `json:"answer,omitempty"`
	Automatic bool   `json:"automatic,omitempty"`
}

// names gives out ids within one list.
type names struct {
	byKey map[string]int
	taken map[string]bool
}

func namesOf[T interface{ item() Item }](items []T) names {
	n := names{byKey: map[string]int{}, taken: map[string]bool{}}
	for at, one := range items {
		n.byKey[one.item().Key], n.taken[one.item().ID] = at, true
	}
	return n
}

func (i Item) item() Item { return i }

// enlist gives a new item the next number, or where its own id is taken a mark that sets it apart.
func (n names) enlist(item *Item) {
	if item.ID == "" {
		for number := len(n.byKey) + 1; item.ID == "" || n.taken[item.ID]; number++ {
			item.ID = strconv.Itoa(number)
		}
	}
	for base, twin := item.ID, 2; n.taken[item.ID]; twin++ {
		item.ID = base + "." + strconv.Itoa(twin)
	}
	if item.Status == "" {
		item.Status = Open
	}
	n.byKey[item.Key], n.taken[item.ID] = len(n.byKey), true
}

// number gives ids to the event's new tasks and checkpoints.
func (s State) number(event Event) Event {
	event.Tasks, event.Checkpoints = slices.Clone(event.Tasks), slices.Clone(event.Checkpoints)
	tasks, checkpoints := namesOf(s.Tasks), namesOf(s.Checkpoints)
	for i, task := range event.Tasks {
		if at, known := tasks.byKey[task.Key]; !known {
			tasks.enlist(&event.Tasks[i].Item)
		} else if at < len(s.Tasks) {
			event.Tasks[i].ID = s.Tasks[at].ID
		}
	}
	for i, checkpoint := range event.Checkpoints {
		if at, known := checkpoints.byKey[checkpoint.Key]; !known {
			checkpoints.enlist(&event.Checkpoints[i].Item)
		} else if at < len(s.Checkpoints) {
			event.Checkpoints[i].ID = s.Checkpoints[at].ID
		}
	}
	return event
}

// takeItems applies the tasks, checkpoints and outcomes that an event carries.
func (s *State) takeItems(event Event) {
	if len(event.Tasks)+len(event.Checkpoints)+len(event.Outcomes) == 0 {
		return
	}
	s.Tasks, s.Checkpoints = slices.Clone(s.Tasks), slices.Clone(s.Checkpoints)
	tasks, checkpoints := namesOf(s.Tasks), namesOf(s.Checkpoints)
	for _, task := range event.Tasks {
		if at, known := tasks.byKey[task.Key]; known {
			s.Tasks[at].restate(task)
		} else {
			tasks.enlist(&task.Item)
			s.Tasks = append(s.Tasks, task)
		}
	}
	for _, checkpoint := range event.Checkpoints {
		if at, known := checkpoints.byKey[checkpoint.Key]; known {
			s.Checkpoints[at].restate(checkpoint)
		} else {
			checkpoints.enlist(&checkpoint.Item)
			s.Checkpoints = append(s.Checkpoints, checkpoint)
		}
	}
	for _, outcome := range event.Outcomes {
		if at, known := tasks.byKey[outcome.Key]; known {
			task := &s.Tasks[at]
			task.Status, task.Commits, task.Checked = outcome.Status, outcome.Commits, outcome.Checked
		} else if at, known := checkpoints.byKey[outcome.Key]; known {
			s.Checkpoints[at].settle(outcome, event, s.Tasks)
		}
	}
}

func validItems(event Event) bool {
	known := func(status Status) bool { return status == Open || status == Done || status == Dropped }
	valid := func(i Item) bool {
		return i.Key != "" && (i.ID == "" || CheckID(i.ID) == nil) && (i.Status == "" || known(i.Status))
	}
	return !slices.ContainsFunc(event.Tasks, func(t Task) bool { return !valid(t.Item) }) &&
		!slices.ContainsFunc(event.Checkpoints, func(c Checkpoint) bool { return !valid(c.Item) || !c.Type.Valid() }) &&
		!slices.ContainsFunc(event.Outcomes, func(o Outcome) bool { return !known(o.Status) })
}
