package story

import (
	"slices"
	"time"

	"gitpf/gitstate"
)

// Origin says which event a fact comes from.
type Origin struct {
	Event gitstate.OID `json:"event"`
	Phase string       `json:"phase"`
	Agent string       `json:"agent"`
	By    string       `json:"by"`
	At    time.Time    `json:"at"`
	// Round counts from 1, and goes up after each verdict.
	Round int `json:"round"`
}

// Statement is an assessment, a verdict, or the reason for a pause or a reopening.
type Statement struct {
	Origin
	Kind         Kind      `json:"kind"`
	Headline     string    `json:"headline"`
	Text         string    `json:"text"`
	Verdict      Verdict   `json:"verdict,omitempty"`
	Findings     []Finding `json:"findings"`
	SelfReviewed bool      `json:"self_reviewed,omitempty"`
	// Subagent says whose reviewer subagent gave a verdict.
	Subagent string `json:"subagent,omitempty"`
	// Content is what a verdict saw.
	Content *Content `json:"content,omitempty"`
}

// Proof is a gate that the story passed, and what it was passed on.
type Proof struct {
	Origin
	Evidence
	Content Content `json:"content"`
	// Red means that the gate wanted failing tests, and Bypassed that it was not run.
	Red      bool `json:"red"`
	Bypassed bool `json:"bypassed"`
	// Superseded means that the story passed this phase again later.
	Superseded bool `json:"superseded"`
}

// DatedWaiver is a waiver, with who took it and when.
type DatedWaiver struct {
	Origin
	Waiver
}

// Dossier is what a story's record holds for a reviewer, oldest first. No list in it is nil.
type Dossier struct {
	Statements []Statement   `json:"statements"`
	Proofs     []Proof       `json:"evidence"`
	Waivers    []DatedWaiver `json:"waivers"`
}

// Dossier gathers from the events that count.
func (s State) Dossier() Dossier {
	d := Dossier{Statements: []Statement{}, Proofs: []Proof{}, Waivers: []DatedWaiver{}}
	round, latest := 1, map[string]int{}
	for _, event := range s.Counted() {
		origin := Origin{Event: event.ID, Phase: event.Phase, Agent: event.Agent, By: event.By, At: event.At, Round: round}
		for _, waiver := range event.Waivers {
			d.Waivers = append(d.Waivers, DatedWaiver{origin, waiver})
		}
		if event.Kind == Assessed && !d.endsWith(event) || event.Kind == Judged || (event.Kind == Reopened || event.Kind == Paused) && event.Text != "" {
			d.Statements = append(d.Statements, Statement{
				Origin: origin, Kind: event.Kind, Headline: event.Headline(), Text: event.Text, Verdict: event.Verdict,
				Findings: append([]Finding{}, event.Findings...), SelfReviewed: event.SelfReviewed, Subagent: s.Subagent(event), Content: event.Content,
			})
		}
		if proof, found := s.proofIn(event, origin); found {
			if earlier, again := latest[event.Phase]; again {
				d.Proofs[earlier].Superseded = true
			}
			latest[event.Phase], d.Proofs = len(d.Proofs), append(d.Proofs, proof)
		}
		if event.Kind == Judged {
			round++
		}
	}
	return d
}

// endsWith finds an assessment that was given again, as when a refused command is repeated.
func (d Dossier) endsWith(event Event) bool {
	if len(d.Statements) == 0 {
		return false
	}
	last := d.Statements[len(d.Statements)-1]
	return last.Kind == event.Kind && last.Phase == event.Phase && last.By == event.By && last.Text == event.Text
}

func (s State) proofIn(event Event, origin Origin) (Proof, bool) {
	passed := event.Kind == Moved || event.Kind == Judged && event.Verdict == Approved
	if !passed || event.Content == nil || event.Evidence == nil || event.Evidence.Gate == "" {
		return Proof{}, false
	}
	phase, _ := s.Workflow.Phase(event.Phase)
	return Proof{
		Origin: origin, Evidence: *event.Evidence, Content: *event.Content, Red: phase.Checks(TestsFail),
		Bypassed: slices.ContainsFunc(event.Waivers, func(w Waiver) bool { return w.Kind == BypassedRed }),
	}, true
}

// LastVerdict returns the newest verdict.
func (d Dossier) LastVerdict() (Statement, bool) {
	for _, statement := range slices.Backward(d.Statements) {
		if statement.Verdict != "" {
			return statement, true
		}
	}
	return Statement{}, false
}
