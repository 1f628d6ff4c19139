package story

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"gitpf/gitstate"
)

// Fold adds events up, parents first. It fails on events that no git pf writes.
func Fold(events []Event) (State, error) {
	events, err := linearize(events)
	if err != nil {
		return State{}, err
	}
	if len(events) == 0 {
		return State{}, errors.New("it has no events")
	}
	state := State{ID: events[0].Story}
	for _, event := range events {
		if err := state.apply(event); err != nil {
			return State{}, fmt.Errorf("event %s: %w", event.ID.Short(), err)
		}
	}
	return state, nil
}

// After returns the state with one more event, and leaves s as it is.
func (s State) After(event Event) (State, error) {
	s.Events, s.Waivers, s.Assertions = slices.Clip(s.Events), slices.Clip(s.Waivers), slices.Clip(s.Assertions)
	err := s.apply(event)
	return s, err
}

func (s *State) apply(event Event) error {
	if err := s.admit(event); err != nil {
		return err
	}
	if event.Kind == Renamed {
		s.Formerly = slices.Concat(s.Formerly, []string{s.Last().Story})
	}
	s.Tip, s.Events = event.Stored(), append(s.Events, event)
	if s.takesLate(event) {
		s.judgeLate(event)
	}
	// Done is final, but another tool's word for it gives way to a start in another clone.
	if s.Status == Done && (s.HasBegun() || event.Kind != Started && event.Kind != Imported) || event.overruled || event.void {
		return nil
	}
	s.Waivers = append(s.Waivers, event.Waivers...)
	inPhase := event.Phase == s.Phase
	s.Paused = event.leavesPaused(s.Paused)
	from, _ := s.Workflow.Phase(event.Phase)
	leavesRed := event.Kind == Moved && from.Checks(TestsFail)
	s.relock(event, leavesRed)

	switch event.Kind {
	case Started:
		s.begin(event)
	case Added:
		s.Status = Planned
		s.setCard(*event.Card)
	case Edited:
		if s.edit(event); event.Regroups {
			s.Epic, s.Card.Epic = event.Card.Epic, event.Card.Epic
		}
	case Imported:
		s.takeImport(event)
	case Replanned:
		s.edit(event)
		s.adopt(event)
	case Assessed:
		if inPhase {
			s.Assessment = event.Text
		}
	case Vouched:
		if inPhase {
			s.Assertions = append(s.Assertions, event)
		}
	case Attempted:
		if inPhase {
			s.Failures++
			s.withdrawAssertion(event.Evidence)
		}
	case Moved:
		s.withdrawApproval(event.To)
		if leavesRed {
			others := slices.DeleteFunc(slices.Clone(s.Reds), func(red Event) bool { return red.Phase == event.Phase })
			s.Reds = slices.Concat(others, []Event{event})
		}
	case Judged:
		s.Findings, s.Approval = event.Findings, &event
		if event.Verdict == Rejected {
			s.Rejections, s.Approval = s.Rejections+1, nil
		}
	case Reopened, WentStale:
		if event.To != "" {
			s.withdrawApproval(event.To)
		} else if !s.HasBegun() {
			s.Status = Planned
		}
	case Resumed:
		s.Failures = 0
	case WasDropped:
		s.Status = Abandoned
	case Finished:
		s.Status, s.Phase, s.Landing = Done, s.Workflow.Phases[len(s.Workflow.Phases)-1].Name, event.Landing
		if event.Landing.Emergency {
			s.Emergency, s.Approval = &event, nil
		}
	case Widened:
		s.Scope = slices.Concat(s.Scope, event.Scope)
	case Proposed:
		s.Pull = cmp.Or(event.Pull, s.Pull)
	case Redacted, Dismissed, Paused, Waived, Amended, Renamed, Joined, Tasked, Checkpointed, Decided, Consulted:
	}
	if event.Kind != Imported || s.followsSource() {
		s.takeItems(event)
	}
	if event.To != "" {
		s.Status, s.Phase, s.Entered = Open, event.To, event
		s.Assessment, s.Assertions, s.Failures = "", nil, 0
		s.askGoAhead()
	}
	return nil
}

// withdrawApproval ends an approval once the story has its review ahead again.
func (s *State) withdrawApproval(phase string) {
	if s.Approval != nil && s.Workflow.Index(phase) <= s.Workflow.Index(s.Approval.Phase) {
		s.Approval = nil
	}
}

// withdrawAssertion lets "gate fail" take back an earlier "gate pass".
func (s *State) withdrawAssertion(evidence *Evidence) {
	if evidence.Asserted {
		s.Assertions = slices.DeleteFunc(slices.Clone(s.Assertions), func(e Event) bool { return e.Evidence.Gate == evidence.Gate })
	}
}

// admit checks what the fold and its readers rely on.
func (s *State) admit(event Event) error {
	workflow := s.Workflow
	first := len(s.Events) == 0
	switch {
	case event.void:
		return event.checkNames()
	case first && event.Kind != Started && event.Kind != Added && event.Kind != Imported, !first && event.Kind == Added,
		event.Kind == Started && s.HasBegun():
		return errors.New("a ledger has one start, and begins with that or with its planning")
	case !s.HasBegun() && !event.Kind.plans() && !slices.Contains([]Kind{Started, WasDropped, Reopened}, event.Kind):
		return fmt.Errorf("the story has not begun, and has a %.40q event", event.Kind)
	}
	var complete, moves bool
	switch event.Kind {
	case Started:
		if complete, moves = event.Start != nil && event.Content != nil, true; complete {
			workflow = event.Start.Workflow
		}
	case Judged:
		complete, moves = event.Content != nil && (event.Verdict == Approved || event.Verdict == Rejected), s.Status != Done || !event.IsLate()
	case Moved:
		complete, moves = event.Content != nil && event.Evidence != nil, true
	case Reopened:
		// With no phase, it puts a story that never began back in the backlog.
		complete, moves = true, event.To != ""
	case WentStale:
		complete, moves = true, true
	case Added, Edited:
		complete = event.Card != nil
	case Replanned:
		complete = event.Card != nil && event.Plan != nil
	case Imported:
		complete = event.Card != nil && event.Import != nil && slices.Contains([]Status{Planned, Done, Abandoned}, event.Import.Status)
	case Consulted:
		complete = event.Consultation != nil
	case Proposed:
		complete = event.Pull != nil || event.Content != nil && event.Evidence != nil
	case Dismissed:
		complete = event.Host != nil
	case Redacted:
		complete = event.Redaction != nil
	case Vouched, Attempted:
		complete = event.Content != nil && event.Evidence != nil
	case Finished:
		complete = event.Landing != nil && (event.Landing.Commit == "" || event.Landing.Commit.Valid()) && (!event.Landing.Emergency || event.Content != nil)
	case Amended:
		complete = event.Content != nil && event.Lock != nil
	case Renamed, Assessed, Waived, Widened, Paused, Resumed, WasDropped, Tasked, Checkpointed, Decided:
		complete = true
	default:
		return fmt.Errorf("%.40q is no kind of event", event.Kind)
	}
	switch {
	case !complete || moves != (event.To != "") || event.Lock != nil && event.Content == nil:
		return fmt.Errorf("the %s event is incomplete", event.Kind)
	case moves && (s.Status != Done || !s.HasBegun()) && workflow.Index(event.To) < 0:
		return fmt.Errorf("the workflow has no phase %.40q", event.To)
	}
	return event.checkNames()
}

func (e Event) checkNames() error {
	switch {
	case e.Start != nil && !e.Start.valid(), e.Card != nil && !e.Card.valid(), !validItems(e):
		return errors.New("it names a branch, story or task in a way that git pf does not")
	case e.Content != nil && !e.Content.valid(), e.Lock != nil && e.Lock.On != nil && !e.Lock.On.valid():
		return errors.New("it names content by something other than object ids")
	case e.Pull != nil && !e.Pull.valid(), e.Host != nil && !e.Host.Valid():
		return errors.New("it names a pull request or a review in a way that git pf does not")
	}
	return nil
}

func (c Content) valid() bool {
	return c.Commit.Valid() && c.Tree.Valid() && c.Base.Valid() && c.BaseTree.Valid()
}

// valid keeps a fetched ledger from putting an option or an expression where a name belongs.
func (s Start) valid() bool {
	badBranch := func(name string) bool { return name != "" && !gitstate.ValidBranch(name) }
	badID := func(id string) bool { return id != "" && CheckID(id) != nil }
	return s.Branch != "" && s.Target != "" && (s.Folder == "" || fs.ValidPath(s.Folder)) && !slices.ContainsFunc(s.Inherited, Objection.invalid) &&
		!slices.ContainsFunc([]string{s.Branch, s.Target, s.Onto, s.Trunk}, badBranch) &&
		!slices.ContainsFunc([]string{s.Parent, s.Interrupts, s.Epic, s.Milestone}, badID)
}
