package story

import "testing"

func TestOnlyARedactionExcusesAnExample(t *testing.T) {
	task := Task{Action: Blank}
	state := State{Events: []Event{{Tasks: []Task{task}}}}
	if state.LostExample(task) {
		t.Error("an action that was typed as a blank is excused")
	}
	if state.Events[0].RewrittenAs = "ab12"; !state.LostExample(task) {
		t.Error("a redacted action is not excused")
	}
}
