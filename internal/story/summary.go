package story

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
)

// Step is what a story waits for.
type Step string

// What a story can wait for.
const (
	Begin      Step = "start"
	Answer     Step = "checkpoint"
	WriteTests Step = "write-tests"
	PassTests  Step = "pass-tests"
	Review     Step = "review"
	Assert     Step = "assert"
	PickRoute  Step = "route"
	Advance    Step = "advance"
	Finish     Step = "finish"
	Resume     Step = "resume"
	AskPerson  Step = "ask-a-person"
)

// Summary is a story at a glance. Each ledger commit's trailers hold it, so that a hook reads one object and the board takes one git process. It is a
// view: gates decide on the events.
type Summary struct {
	Story      string `json:"story"`
	Title      string `json:"title"`
	Workflow   string `json:"workflow"`
	Phase      string `json:"phase"`
	Owner      string `json:"owner"`
	Branch     string `json:"branch"`
	Target     string `json:"target"`
	Rejections int    `json:"rejections"`
	Status     Status `json:"status"`
	Points     int    `json:"points,omitempty"`
	Epic       string `json:"epic,omitempty"`
	Waivers    int    `json:"waivers"`
	// Step is what the story waits for.
	Step Step `json:"step,omitempty"`
	// Phases names all the phases of its workflow.
	Phases    []string `json:"phases"`
	Milestone string   `json:"milestone,omitempty"`
	// Shared means that other stories use its branch too.
	Shared bool `json:"shared,omitempty"`
	// Formerly has its earlier ids.
	Formerly     []string `json:"formerly,omitempty"`
	SelfReviewed bool     `json:"self_reviewed,omitempty"`
	Type         string   `json:"type,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Priority     string   `json:"priority,omitempty"`
	DependsOn    []string `json:"depends_on,omitempty"`
	// Key is the story's name in an outside tracker.
	Key       string `json:"key,omitempty"`
	OpenTasks int    `json:"open_tasks,omitempty"`
	// Pull is the address of the story's pull request.
	Pull string `json:"pull_request,omitempty"`
	// PullUnheeded is that pull request's Unheeded.
	PullUnheeded bool `json:"-"`
	// OwesReview is set on a story that landed in an emergency, until it is approved.
	OwesReview bool `json:"owes_review,omitempty"`
	// Imported names the tool whose word the status is, for a story that has not begun here.
	Imported string `json:"imported,omitempty"`
	// Skipped lists the earlier phases that a route went round.
	Skipped []string `json:"skipped,omitempty"`
	// Partial is set on a summary of format 1, which lacks Type, Tags and Skipped.
	Partial bool `json:"-"`
	// ApprovedPaths is from the digest of the change that an approval covers.
	ApprovedPaths string `json:"-"`
	// ApprovedTree is set while the story waits to finish on an approval.
	ApprovedTree gitstate.OID `json:"-"`
}

// Summary sums the state up.
func (s State) Summary() Summary {
	summary := Summary{
		Story: s.ID, Title: s.Title, Workflow: s.Workflow.Name, Phase: s.Phase, Owner: s.Current().Agent,
		Branch: s.Branch, Target: s.Target, Rejections: s.Rejections, Status: s.Status, Points: s.Points,
		Epic: s.Epic, Waivers: len(s.Waivers), Step: s.step(), Phases: s.Workflow.PhaseNames(),
		Milestone: s.Milestone, Shared: s.Shared, Formerly: s.Formerly, Skipped: s.skipped(),
		Type: s.Type, Priority: s.Card.Priority, Key: s.Card.Key, OpenTasks: len(s.OpenTasks()), OwesReview: s.OwesReview(),
		Tags: splitTags(strings.Join(s.Tags, ",")), DependsOn: slices.Collect(slices.Values(s.Card.DependsOn)),
	}
	if !s.HasBegun() {
		summary.Workflow = s.Card.Workflow
		if s.Import != nil {
			summary.Imported = s.Import.Tool
		}
	}
	if s.Pull != nil {
		summary.Pull, summary.PullUnheeded = s.Pull.URL, s.Pull.Unheeded
	}
	if approved := s.Approved(); approved != nil {
		summary.ApprovedPaths, summary.SelfReviewed = approved.Digest.Paths, s.Approval != nil && s.Approval.SelfReviewed
	}
	if s.Approval != nil && s.Status == Open && s.InLastPhase() {
		summary.ApprovedTree = s.Approval.Content.Tree
	}
	return summary
}

func (s State) skipped() (names []string) {
	visited := map[string]bool{}
	for _, event := range s.Events {
		if event.void {
			continue
		}
		// Done is final, whatever another clone adds.
		if visited[event.Phase] = true; event.Kind == Finished {
			break
		}
	}
	for _, phase := range s.Workflow.Phases[:max(0, s.Workflow.Index(s.Phase))] {
		if !visited[phase.Name] {
			names = append(names, phase.Name)
		}
	}
	return names
}

func splitTags(joined string) []string {
	var tags []string
	for tag := range strings.SplitSeq(joined, ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Agrees reports whether a summary that was read says what the events add up to.
func (s Summary) Agrees(state State) bool {
	folded := state.Summary()
	if s.Partial {
		folded.Type, folded.Tags, folded.Skipped, folded.Partial = "", nil, nil, true
	}
	return reflect.DeepEqual(s, folded)
}

func (s State) step() Step {
	phase := s.Current()
	_, entryPending := s.PendingEntryGate()
	asserted := false
	if phase.Gate != nil {
		_, asserted = s.Assertion(*phase.Gate)
	}
	switch {
	case s.Status == Planned:
		return Begin
	case s.Status != Open:
		return ""
	case s.Blocked():
		return AskPerson
	case s.Paused:
		return Resume
	case len(s.DueCheckpoints()) > 0:
		return Answer
	case entryPending, phase.Checks(Asserted) && !asserted:
		return Assert
	case s.InLastPhase():
		return Finish
	case phase.Checks(TestsFail):
		return WriteTests
	case phase.Checks(TestsPass):
		return PassTests
	case phase.Checks(Approval) && !asserted && s.Entered.Content != nil && s.Entered.Content.Tree == s.Entered.Content.BaseTree:
		return Assert
	case phase.Checks(Approval) && !asserted:
		return Review
	case phase.Next == "":
		return PickRoute
	}
	return Advance
}

func (s Summary) trailers() commits.Trailers {
	count := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	flag := func(set bool) string {
		if set {
			return "true"
		}
		return ""
	}
	return commits.Trailers{}.
		With("Pf-Format", strconv.Itoa(Format)).With("Pf-Title", s.Title).With("Pf-Status", string(s.Status)).
		With("Pf-Workflow", s.Workflow).With("Pf-Phases", strings.Join(s.Phases, " ")).With(PhaseKey, s.Phase).
		With("Pf-Owner", s.Owner).With("Pf-Step", string(s.Step)).With("Pf-Branch", s.Branch).With("Pf-Target", s.Target).
		With("Pf-Points", count(s.Points)).With(EpicKey, s.Epic).With("Pf-Rejections", count(s.Rejections)).
		With("Pf-Waivers", count(s.Waivers)).With("Pf-Approved-Tree", string(s.ApprovedTree)).
		With("Pf-Approved-Paths", s.ApprovedPaths).With("Pf-Self-Reviewed", flag(s.SelfReviewed)).With(MilestoneKey, s.Milestone).
		With("Pf-Owes-Review", flag(s.OwesReview)).With("Pf-Shared", flag(s.Shared)).With("Pf-Formerly", strings.Join(s.Formerly, " ")).
		With("Pf-Type", s.Type).With("Pf-Tags", strings.Join(s.Tags, ",")).With("Pf-Priority", s.Priority).
		With("Pf-Depends-On", strings.Join(s.DependsOn, " ")).With("Pf-Key", s.Key).With("Pf-Open-Tasks", count(s.OpenTasks)).
		With("Pf-Pull-Request", s.Pull).With("Pf-Pull-Unheeded", flag(s.PullUnheeded)).
		With("Pf-Imported", s.Imported).With("Pf-Skipped", strings.Join(s.Skipped, " "))
}

// Summarize reads the summary at a ledger's tip. Where the message holds none
// that this program can read, it folds the ledger instead.
func Summarize(store gitstate.Store, tip gitstate.Tip) (Summary, error) {
	t := commits.ParseTrailers(tip.Message)
	count := func(key string) int {
		n, _ := strconv.Atoi(t.Get(key))
		return n
	}
	id := t.Get(StoryKey)
	if named, found := strings.CutPrefix(tip.Ref, RefPrefix); found {
		id = named
	}
	format := count("Pf-Format")
	if format < 1 || format > Format || t.Get("Pf-Status") == "" {
		state, err := LoadAt(store, cmp.Or(id, tip.Ref), tip.ID)
		if err != nil {
			return Summary{Story: id, Status: Damaged, Phases: []string{}}, err
		}
		return state.Summary(), nil
	}
	return Summary{
		Story: id, Title: t.Get("Pf-Title"), Workflow: t.Get("Pf-Workflow"), Phase: t.Get(PhaseKey), Owner: t.Get("Pf-Owner"),
		Branch: t.Get("Pf-Branch"), Target: t.Get("Pf-Target"), Rejections: count("Pf-Rejections"),
		Status: Status(t.Get("Pf-Status")), Points: count("Pf-Points"), Epic: t.Get(EpicKey), Waivers: count("Pf-Waivers"),
		Step: Step(t.Get("Pf-Step")), Phases: strings.Fields(t.Get("Pf-Phases")), ApprovedTree: gitstate.OID(t.Get("Pf-Approved-Tree")),
		ApprovedPaths: t.Get("Pf-Approved-Paths"), SelfReviewed: t.Get("Pf-Self-Reviewed") != "", Milestone: t.Get(MilestoneKey),
		OwesReview: t.Get("Pf-Owes-Review") != "", Shared: t.Get("Pf-Shared") != "", Formerly: slices.Collect(strings.FieldsSeq(t.Get("Pf-Formerly"))),
		Type: t.Get("Pf-Type"), Tags: splitTags(t.Get("Pf-Tags")), Priority: t.Get("Pf-Priority"), Key: t.Get("Pf-Key"),
		DependsOn: slices.Collect(strings.FieldsSeq(t.Get("Pf-Depends-On"))), OpenTasks: count("Pf-Open-Tasks"),
		Pull: t.Get("Pf-Pull-Request"), PullUnheeded: t.Get("Pf-Pull-Unheeded") != "",
		Imported: t.Get("Pf-Imported"), Partial: format == 1, Skipped: slices.Collect(strings.FieldsSeq(t.Get("Pf-Skipped"))),
	}, nil
}
