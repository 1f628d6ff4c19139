// Package story defines the events of a story's ledger, and the pure fold from
// events to state.
package story

import (
	"time"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/verify"
)

// Format is the version of the stored events that this program writes. It reads the earlier ones too.
const Format = 3

// Kind says what happened. Only an event that plans a story, a rename, a redaction, an abandon or a reopen comes before its start.
type Kind string

// The kinds of event.
const (
	// Started is the beginning, once. It must have `start`, `content` and `to`.
	Started Kind = "start"
	// Assessed is the owner's account of the work.
	Assessed Kind = "assessment"
	// Moved is a gate that was passed or bypassed. It must have `content`, `evidence` and `to`.
	Moved Kind = "transition"
	// Judged is a review. It must have `verdict`, `content` and, unless it is of an emergency that has landed, `to`.
	Judged Kind = "verdict"
	// Attempted is a gate that failed. It must have `content` and `evidence`.
	Attempted Kind = "attempt"
	// Vouched comes from `gate pass`. It must have `content` and `evidence`.
	Vouched Kind = "assertion"
	// Waived comes from `waive`.
	Waived Kind = "waiver"
	// Amended comes from `test amend`. It must have `content` and `lock`.
	Amended Kind = "amend"
	// Widened comes from `scope add`.
	Widened Kind = "scope"
	// Reopened is a move back, by request. Without `to`, it puts a story that never began back in the backlog.
	Reopened Kind = "reopen"
	// WentStale is a move back, because the files changed. It must have `to`.
	WentStale Kind = "stale"
	// Paused comes from `pause`.
	Paused Kind = "pause"
	// Resumed comes from `resume`.
	Resumed Kind = "resume"
	// WasDropped comes from `abandon`.
	WasDropped Kind = "abandon"
	// Renamed comes from `rename`.
	Renamed Kind = "rename"
	// Joined has two clones' events as parents, and no fields but `format` and `event`.
	Joined Kind = "join"
	// Finished is the landing. It must have `landing`. Later events change nothing, except a verdict on an emergency.
	Finished Kind = "finish"

	// Added is a story that is planned. It must have `card`.
	Added Kind = "add"
	// Edited comes from `story edit`. It must have `card`, and says with `fields` and `was` what it sets.
	Edited Kind = "edit"
	// Imported is a story taken from another tool. It must have `card` and `import`.
	Imported Kind = "import"
	// Replanned comes from `plan add`. It must have `card` and `plan`.
	Replanned Kind = "plan"
	// Tasked adds or closes tasks.
	Tasked Kind = "task"
	// Checkpointed adds or answers checkpoints.
	Checkpointed Kind = "checkpoint"
	// Decided comes from `decide`.
	Decided Kind = "decision"
	// Consulted comes from `consult`. It must have `consultation`. A later one with the same key gives the outcome.
	Consulted Kind = "consultation"

	// Proposed is a pull request, with `pull`, or the proof that was made for one, with `content` and `evidence`.
	Proposed Kind = "request"
	// Dismissed is the end of a request for changes on the host. It must have `host`.
	Dismissed Kind = "dismissal"
	// Redacted comes from `redact`, with the reason as its text. It must have `redaction`.
	Redacted Kind = "redaction"
)

// Kinds lists those that a folded story can hold, which is all but Joined.
func Kinds() []Kind {
	return []Kind{
		Started, Assessed, Moved, Judged, Attempted, Vouched, Waived, Amended, Widened, Reopened, WentStale, Paused, Resumed,
		WasDropped, Renamed, Finished, Added, Edited, Imported, Replanned, Tasked, Checkpointed, Decided, Consulted,
		Proposed, Dismissed, Redacted,
	}
}

// Event is one entry of a story's ledger.
type Event struct {
	// ID is the id of its ledger commit. Commands add it and By, which are not stored in the JSON.
	ID gitstate.OID `json:"id,omitempty"`
	// By is the ledger commit's author, or the reviewer's login for a verdict on the host.
	By      string         `json:"by,omitempty"`
	Parents []gitstate.OID `json:"-"`
	// RewrittenAs is the commit in which a redaction stored the event again. ID is then the commit that it first had.
	RewrittenAs gitstate.OID `json:"rewritten_as,omitempty"`

	// Format is the storage format in which it was written.
	Format int    `json:"format"`
	Kind   Kind   `json:"event"`
	Story  string `json:"story"`
	// At is in UTC, and is only shown: it orders nothing.
	At time.Time `json:"at"`
	// Agent is the role that owned the phase.
	Agent string `json:"agent,omitempty"`
	// Session is the agent's session. A person has none.
	Session string `json:"session,omitempty"`
	// AgentID is the host's id of a subagent within the session.
	AgentID string `json:"agent_id,omitempty"`
	// ByReviewer means that the agent hook knew it for the read-only reviewer subagent.
	ByReviewer bool `json:"by_reviewer,omitempty"`
	// Phase is where the story was.
	Phase string `json:"phase,omitempty"`
	// To is where the event put it.
	To string `json:"to,omitempty"`
	// Text is the assessment, verdict or reason, in full.
	Text string `json:"text,omitempty"`

	Content  *Content  `json:"content,omitempty"`
	Start    *Start    `json:"start,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	Verdict  Verdict   `json:"verdict,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	Waivers  []Waiver  `json:"waivers,omitempty"`
	Lock     *Lock     `json:"lock,omitempty"`
	// Scope has the globs that were added.
	Scope []string `json:"scope,omitempty"`
	// SelfReviewed is set on a verdict by who wrote the change.
	SelfReviewed bool     `json:"self_reviewed,omitempty"`
	Landing      *Landing `json:"landing,omitempty"`

	// Cited is the place in the change that an approval names.
	Cited *Place `json:"cited,omitempty"`
	// Met has an approval's answers to the acceptance criteria, which count from 1. Each is a test or a place.
	Met []Met `json:"met,omitempty"`
	// Pull is set on a request.
	Pull *Pull `json:"pull,omitempty"`
	// Host is set on what a review on the host brought about.
	Host *HostReview `json:"host,omitempty"`

	// Card is the story as it is added, or the new values of an edit.
	Card *Card `json:"card,omitempty"`
	// Was has the edited fields as the editor saw them.
	Was *Card `json:"was,omitempty"`
	// Fields lists the parts of Card that an edit sets.
	Fields []Field `json:"fields,omitempty"`
	// Regroups is set on the edit that follows an epic to its new id, which holds after the start too.
	Regroups bool    `json:"regroups,omitempty"`
	Plan     *Plan   `json:"plan,omitempty"`
	Import   *Import `json:"import,omitempty"`
	// Tasks are new ones.
	Tasks []Task `json:"tasks,omitempty"`
	// Checkpoints are new ones. The go-ahead is in no event: a story gets it on entering that phase.
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
	// Outcomes close or reopen tasks and checkpoints.
	Outcomes     []Outcome     `json:"outcomes,omitempty"`
	Consultation *Consultation `json:"consultation,omitempty"`
	Redaction    *Redaction    `json:"redaction,omitempty"`

	// void is set on the work of a clone whose start gave way to another's.
	void bool
	// overruled is set on an approval that another clone sent back meanwhile.
	overruled bool
	// disputed holds the keys of the items to which another clone gave another answer meanwhile.
	disputed []string
}

// Void reports whether the event counts for nothing, since another clone's start holds, or its copy of a review.
func (e Event) Void() bool { return e.void }

// Content is what an event saw: the story's change is from BaseTree to Tree.
type Content struct {
	Commit   gitstate.OID     `json:"commit"`
	Tree     gitstate.OID     `json:"tree"`
	Base     gitstate.OID     `json:"base"`
	BaseTree gitstate.OID     `json:"base_tree"`
	Digest   branching.Digest `json:"digest,omitzero"`
	// Weight is set on an approval. It is a sum over the changed lines, by which the audit finds the change after a merge.
	Weight string `json:"weight,omitempty"`
}

// Change returns the two trees.
func (c Content) Change() branching.Change { return branching.Change{From: c.BaseTree, To: c.Tree} }

// SameChange reports whether both saw the same files on the same base files.
func (c Content) SameChange(other Content) bool {
	return c.Tree == other.Tree && c.BaseTree == other.BaseTree
}

// Start holds the facts that a story begins with.
type Start struct {
	Title  string   `json:"title"`
	Points int      `json:"points,omitempty"`
	Type   string   `json:"type,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	Epic   string   `json:"epic,omitempty"`
	Scope  []string `json:"scope,omitempty"`
	Branch string   `json:"branch"`
	Target string   `json:"target"`
	// Workflow is a copy, with every gate and route resolved.
	Workflow Workflow `json:"workflow"`

	MustHaves *verify.MustHaves `json:"must_haves,omitempty"`
	Milestone string            `json:"milestone,omitempty"`
	// Shared means that other stories come before and after this one on Branch.
	Shared bool `json:"shared,omitempty"`
	// Parent is the story that this one is stacked on, and Onto is its branch.
	Parent string `json:"parent,omitempty"`
	Onto   string `json:"onto,omitempty"`
	// Interrupts is the story that was paused for this one.
	Interrupts string `json:"interrupts,omitempty"`
	// Trunk is the project's target, where Target is a work branch. The policy is Trunk's.
	Trunk string `json:"trunk,omitempty"`
	// Folder holds the story's artifacts, if its gates read any.
	Folder string `json:"folder,omitempty"`
	// Inherited has the rejections that stood in the abandoned story whose work this one adopts.
	Inherited []Objection `json:"objections,omitempty"`
}

// Evidence is what a gate found.
type Evidence struct {
	Gate string `json:"gate"`
	// Asserted means that somebody said so, and nothing was run.
	Asserted bool `json:"asserted,omitempty"`
	// Refusal is the error code of a failed attempt.
	Refusal    string   `json:"refusal,omitempty"`
	Tests      *Tests   `json:"tests,omitempty"`
	NotChecked []string `json:"not_checked,omitempty"`
	Report     *Report  `json:"report,omitempty"`
	// Unscouted lists the files that a plan names and the scout's context does not.
	Unscouted []string  `json:"unscouted,omitempty"`
	Artifacts Artifacts `json:"artifacts,omitzero"`
	Checklist []Check   `json:"checklist,omitempty"`
	// Shown lists the tests that an approval gives as evidence, and that passed in this run.
	Shown []string `json:"shown,omitempty"`
}

// Tests sums up a run of the suites. It holds counts and names, never output.
type Tests struct {
	// Named is false where only an exit status was to be had.
	Named       bool `json:"named"`
	Passed      int  `json:"passed"`
	Failed      int  `json:"failed"`
	Skipped     int  `json:"skipped"`
	BuildFailed bool `json:"build_failed,omitempty"`
	// Reused means that an earlier pass on the same files stood in for the run.
	Reused  bool   `json:"reused,omitempty"`
	Failing []Test `json:"failing,omitempty"`
	// Flaky names the tests that passed on a retry, and Quarantined those that failed in quarantine.
	Flaky       []string `json:"flaky,omitempty"`
	Quarantined []string `json:"quarantined,omitempty"`
	// Known names the tests that fail at the base too, or whose failure is waived. Failed does not count them.
	Known []string `json:"known,omitempty"`
}

// Test identifies a test across runs.
type Test struct {
	Suite string `json:"suite"`
	Group string `json:"group,omitempty"`
	Name  string `json:"name"`
}

// Verdict is a review's outcome.
type Verdict string

// The outcomes of a review.
const (
	Approved Verdict = "approved"
	Rejected Verdict = "rejected"
)

// Place is a line of a file. Line is 0 where the path alone is meant.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

// Met says what shows an acceptance criterion to be met: a test, or a place. Criteria count from 1.
type Met struct {
	Criterion int    `json:"criterion"`
	Test      string `json:"test,omitempty"`
	At        *Place `json:"at,omitempty"`
}

// Waiver is a way round a check, with its reason.
type Waiver struct {
	Kind   WaiverKind `json:"kind"`
	Reason string     `json:"reason"`
	// Findings and Tests say what a waived finding and an amendment cover.
	Findings []WaivedFinding `json:"findings,omitempty"`
	Tests    []string        `json:"tests,omitempty"`
	// Criterion is the number of the one that an approval leaves unmet.
	Criterion int `json:"criterion,omitempty"`
}

// WaiverKind says which check was waived.
type WaiverKind string

// The ways round a check.
const (
	// BypassedRed comes from `next --bypass`.
	BypassedRed WaiverKind = "bypassed-red"
	// AssertedGate comes from `gate pass`.
	AssertedGate WaiverKind = "asserted-gate"
	// WaivedFindings comes from `waive`, or a `Pf-Waive` trailer.
	WaivedFindings WaiverKind = "waived-finding"
	// AmendedTests comes from `test amend`.
	AmendedTests WaiverKind = "amended-tests"
	// WidenedScope comes from `scope add`.
	WidenedScope WaiverKind = "widened-scope"
	// NoTests comes from `test.command: none`.
	NoTests WaiverKind = "no-test-command"
	// ChangedPlan is a change to what is asked, after the start.
	ChangedPlan WaiverKind = "changed-plan"
	// DroppedTask is a task that was dropped after the start.
	DroppedTask WaiverKind = "dropped-task"
	// AutoVerified is a checkpoint that `workflow.auto_advance` passed.
	AutoVerified WaiverKind = "auto-verified"
	// SkippedScout comes from `plan new --skip-scout`.
	SkippedScout WaiverKind = "skipped-scout"
	// UnmetCriterion comes from `review approve --unmet`.
	UnmetCriterion WaiverKind = "unmet-criterion"
)

// Landing says how a story reached its target.
type Landing struct {
	// Mode is `merge`, `squash`, `keep`, or `host` for a change that was found merged.
	Mode   Mode         `json:"mode"`
	Commit gitstate.OID `json:"commit,omitempty"`
	// Emergency means that a person landed it past its gates. The event's text says why.
	Emergency bool `json:"emergency,omitempty"`
}

// Mode is a way to finish.
type Mode string

// The ways to finish.
const (
	Merge  Mode = "merge"
	Squash Mode = "squash"
	// Keep moves no branch.
	Keep Mode = "keep"
	// Found means that something else, such as a host, put the change on the target.
	Found Mode = "host"
	// PullRequest and Discard can be asked for, and land nothing.
	PullRequest Mode = "pr"
	Discard     Mode = "discard"
)
