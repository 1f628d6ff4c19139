package story

import (
	"slices"

	"gitpf/gitstate"
)

// Preflight is a story's dossier, held against its branch. No list in it is nil.
type Preflight struct {
	State State `json:"-"`
	// InReview means that the story's phase takes a verdict.
	InReview bool `json:"in_review"`
	// Stale means that the files changed after the approval. The story is then shown back in review.
	Stale bool `json:"stale"`
	// Elsewhere means that an open story's branch is not checked out here.
	Elsewhere bool `json:"elsewhere"`
	// Round counts from 1, and goes up after each verdict.
	Round int `json:"round"`
	// Lacks is the commit on which the story was last handed on, where the branch here may be older than that.
	Lacks gitstate.OID `json:"lacks,omitempty"`

	// Content is absent, and Files is empty, where the story is not open or its branch cannot be read.
	Content *Content      `json:"content,omitempty"`
	Files   []ChangedFile `json:"files"`
	// Uncommitted has the paths that are left out of the change.
	Uncommitted []string    `json:"uncommitted"`
	Statements  []Statement `json:"statements"`
	// Proofs has the latest passage of each gate.
	Proofs  []HeldProof   `json:"evidence"`
	Waivers []DatedWaiver `json:"waivers"`
	// Report is verify's report on Content, or without that the last one recorded.
	Report    *Report  `json:"verify,omitempty"`
	Since     *Since   `json:"since,omitempty"`
	Unchecked []string `json:"not_checked"`
	// Reworded has the title and the description as they were at the start, where they differ now.
	Reworded []Rewording `json:"reworded"`
	// Cite is a changed place that an approval could name.
	Cite *Place `json:"cite,omitempty"`
}

// Rewording is what a part of the request said before.
type Rewording struct {
	Field Field  `json:"field"`
	Was   string `json:"was"`
}

// HeldProof is a proof, with what it says of the branch as it is now.
type HeldProof struct {
	Proof
	Hold Hold `json:"holds"`
}

// Hold says whether a proof still stands.
type Hold string

// A red proof is held against its locked tests, and any other against the whole change.
const (
	Holds Hold = "yes"
	// HoldsOnNewBase means that the change is the same, and the gate never saw it on this base.
	HoldsOnNewBase Hold = "new_base"
	// HoldAmended means that red's tests have changed under a waiver.
	HoldAmended Hold = "amended"
	HoldBroken  Hold = "changed"
	// HoldUndone means that the story went back, and has this gate ahead again.
	HoldUndone  Hold = "undone"
	HoldUnknown Hold = "unknown"
)

// ChangedFile is a path of a change. From is set for one that was renamed.
type ChangedFile struct {
	Path   string     `json:"path"`
	Status FileStatus `json:"status"`
	From   string     `json:"from,omitempty"`
}

// FileStatus says what a change does to a file.
type FileStatus string

// What a change can do to a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// FileOf says what a change does to a file.
func FileOf(change gitstate.FileChange) ChangedFile {
	file := ChangedFile{Path: change.Path(), Status: FileModified}
	switch {
	case change.Old.Path == "":
		file.Status = FileAdded
	case change.New.Path == "":
		file.Status = FileDeleted
	case change.Old.Path != change.New.Path:
		file.Status, file.From = FileRenamed, change.Old.Path
	}
	return file
}

// Edit is how one file differs from what an earlier event saw.
type Edit struct {
	ChangedFile
	// Words are hunks with [-removed-] and {+added+} words.
	Words []string `json:"words"`
	// Mode is the file's new mode, if that changed.
	Mode string `json:"mode,omitempty"`
	// Binary means that the content changed, and git shows no words for it.
	Binary bool `json:"binary,omitempty"`
	// Conflict means that the target changed the same place. Words then start from the conflict's two sides.
	Conflict bool `json:"conflict,omitempty"`
}

// Comparison is the story's own edits since an event, without what the target brought in.
type Comparison struct {
	// Known is false where the earlier files are not in this clone.
	Known bool   `json:"known"`
	Edits []Edit `json:"edits"`
	// From is the tree that the edits start from: what the event saw, on today's base.
	From gitstate.OID `json:"from_tree,omitempty"`
}

// Since is what happened after the last verdict.
type Since struct {
	Verdict Statement `json:"verdict"`
	Comparison
	// Fields are the parts of the request that were edited.
	Fields []Field `json:"edited_fields"`
}

// NewPreflight holds what the ledger alone can say.
func NewPreflight(s State) Preflight {
	dossier := s.Dossier()
	flight := Preflight{
		State: s, InReview: s.Status == Open && s.Current().Checks(Approval) || s.OwesReview(), Round: 1, Reworded: s.reworded(),
		Statements: dossier.Statements, Waivers: dossier.Waivers,
		Files: []ChangedFile{}, Uncommitted: []string{}, Proofs: []HeldProof{}, Unchecked: []string{},
	}
	for _, proof := range dossier.Proofs {
		if !proof.Superseded {
			flight.Proofs = append(flight.Proofs, HeldProof{proof, HoldUnknown})
		}
	}
	if last, found := s.LastReport(); found {
		flight.Report = last.Evidence.Report
	}
	// A workflow may have two reviews, and one reviewer's verdict excuses the other from nothing.
	review, ahead := s.ReviewAhead()
	for _, statement := range dossier.Statements {
		if statement.Verdict == "" {
			continue
		}
		if flight.Round++; s.Status == Open && (!ahead || statement.Phase == review) {
			flight.Since = &Since{Verdict: statement, Comparison: Comparison{Edits: []Edit{}}}
		}
	}
	if flight.Since != nil {
		flight.Since.Fields = s.editedAfter(flight.Since.Verdict.Event)
	}
	return flight
}

// ReviewAhead returns the phase of the story's next verdict, which may be the one that it is in.
func (s State) ReviewAhead() (string, bool) {
	for _, phase := range s.Workflow.Phases[max(s.Workflow.Index(s.Phase), 0):] {
		if phase.Checks(Approval) {
			return phase.Name, true
		}
	}
	return "", false
}

func (s State) reworded() []Rewording {
	found := []Rewording{}
	began := slices.IndexFunc(s.Events, func(e Event) bool { return e.Kind == Started && !e.void })
	var then State
	for _, event := range s.Events[:began+1] {
		_ = then.apply(event) // These events have been folded before.
	}
	if began >= 0 && then.Card.Title != s.Card.Title {
		found = append(found, Rewording{TitleField, then.Card.Title})
	}
	if began >= 0 && then.Card.Description != s.Card.Description {
		found = append(found, Rewording{DescriptionField, then.Card.Description})
	}
	return found
}

func (s State) editedAfter(id gitstate.OID) []Field {
	fields := []Field{}
	for _, event := range s.Events[slices.IndexFunc(s.Events, func(e Event) bool { return e.ID == id })+1:] {
		fields = append(fields, event.Fields...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// LastHandedOn returns what the newest transition saw.
func (s State) LastHandedOn() (Content, bool) {
	for _, event := range slices.Backward(s.Counted()) {
		if event.Kind == Moved {
			return *event.Content, true
		}
	}
	return Content{}, false
}

// Advise names the verdict's commands, where the story takes one.
func (f Preflight) Advise() Advice {
	advice := f.State.Advise(false)
	approve := f.State.ApproveWith("path:line")
	if f.Cite != nil {
		approve = f.State.ApproveWith(f.Cite.String())
	}
	switch {
	case f.State.OwesReview():
		named := " --story " + f.State.ID
		advice.Command, advice.Also, advice.Choice = approve+named, []string{rejectCommand + named}, true
	case f.Elsewhere:
		return Advice{Step: "take the story up here", Command: "git pf resume " + f.State.ID, Also: []string{}}
	case advice.Command == preflightCommand:
		advice.Command, advice.Also, advice.Choice = approve, advice.Also[1:], true
	}
	return advice
}
