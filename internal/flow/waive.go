package flow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/inspect"
	"gitpf/internal/project"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// waivable brings an open story up for a waiver, which may come before the commit that needs it.
func waivable(p *project.Project, id, reason, usage string) (check.Subject, error) {
	if err := project.CheckText(reason, "reason", usage); err != nil {
		return check.Subject{}, err
	}
	state, err := currentStory(p, id)
	if err != nil {
		return check.Subject{}, err
	}
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return check.Subject{}, err
	}
	if err := project.RequireReviewAhead(state); err != nil {
		return check.Subject{}, err
	}
	return p.Examine(state)
}

// Waive lets through the findings that a rule has now at a path, or at "path:line". Later ones still count.
func Waive(ctx context.Context, p *project.Project, id, rule, place, reason string) (project.Result, error) {
	c, err := waivable(p, id, reason, `git pf waive RULE PATH --reason "why"`)
	if err != nil {
		return project.Result{}, err
	}
	if !slices.ContainsFunc(check.Rules(), func(known verify.Rule) bool { return known.ID == rule }) {
		return project.Result{}, refusal.New("UNKNOWN_RULE", "there is no rule %.40q", rule).WithFix("git pf verify names each finding's rule")
	}
	views, err := openFindings(p, c)
	if err != nil {
		return project.Result{}, err
	}
	// Only a run shows the proof's findings, and no gate may have made one yet.
	if isProofs := slices.ContainsFunc(proof.Rules(), func(known verify.Rule) bool { return known.ID == rule }); isProofs && len(findingsAt(p, slices.Concat(views...), rule, place)) == 0 {
		proved, err := c.Prove(ctx)
		if err != nil {
			return project.Result{}, err
		}
		views = append(views, proved.Report.Findings)
	}
	if rule == check.NotApplied.ID && len(findingsAt(p, slices.Concat(views...), rule, place)) == 0 {
		c.InFolder = true
		local, _, err := c.WithLocalChecks(ctx, story.Report{}, c.Config.Checks)
		if err != nil {
			return project.Result{}, err
		}
		views = append(views, local.Findings)
	}
	// The views overlap, so each finding counts as often as the view with the most of it has it.
	waiver := story.Waiver{Kind: story.WaivedFindings, Reason: reason}
	taken := map[story.WaivedFinding]int{}
	meant := findingsAt(p, slices.Concat(views...), rule, place)
	for _, view := range views {
		seen := map[story.WaivedFinding]int{}
		for _, finding := range view {
			key := story.Waive(finding)
			if !slices.Contains(meant, finding) {
				continue
			}
			if seen[key]++; seen[key] > taken[key] {
				taken[key]++
				waiver.Findings = append(waiver.Findings, key)
			}
		}
	}
	if len(waiver.Findings) == 0 {
		return project.Result{}, refusal.New("NO_SUCH_FINDING", "%s has no open finding at %s", rule, place).
			WithFix("git pf verify; a finding must be committed or staged before it can be waived")
	}
	event := p.NewEvent(c.Story, story.Waived, reason)
	event.Waivers = []story.Waiver{waiver}
	return p.Record(c.Story, event, nil)
}

// openFindings lists what stands against the story's commits, against what is
// staged, and in the last gate's run, which alone knows which tests ran.
func openFindings(p *project.Project, c check.Subject) ([][]verify.Finding, error) {
	// By name, since some rules apply only then.
	checks := []string{verify.Stubs, verify.Tests, verify.Scope, verify.Wiring}
	committed, err := c.Verify(checks)
	if err != nil {
		return nil, err
	}
	views := [][]verify.Finding{committed.Findings}
	open := func(found verify.Report) {
		views = append(views, story.NewReport(found, "", "", c.Story.Waivers).Findings)
	}
	if last, found := c.Story.LastReport(); found && last.Content.SameChange(c.Content) {
		report := last.Evidence.Report
		open(report.With(slices.Concat(report.Findings, report.Waived)))
	}
	if staged, err := p.Repo.Staged(c.Content.Tree); len(staged) == 0 {
		return views, err
	}
	for _, from := range []gitstate.OID{c.Content.Tree, c.Content.BaseTree} {
		change, err := inspect.Between(p.Repo, from, gitstate.Index)
		if err != nil {
			return nil, err
		}
		found, err := verify.Run(change, check.VerifyOptions(c.Config, c.Story, checks))
		if err != nil {
			return nil, err
		}
		open(found)
	}
	return views, nil
}

// findingsAt takes a path from the working directory or, if nothing is there, from the root, as findings give it.
func findingsAt(p *project.Project, findings []verify.Finding, rule, place string) []verify.Finding {
	at := func(place string) []verify.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f verify.Finding) bool {
			return f.Rule != rule || place != f.Path && place != f.Path+":"+strconv.Itoa(f.Line)
		})
	}
	if rooted, err := project.FromRoot(p.Repo, place); err == nil && len(at(rooted)) > 0 {
		return at(rooted)
	}
	return at(place)
}

// AmendTests accepts a change to the tests that were locked in red.
func AmendTests(p *project.Project, id, reason string) (project.Result, error) {
	c, err := waivable(p, id, reason, `git pf test amend --reason "why"`)
	if err != nil {
		return project.Result{}, err
	}
	if c.Story.LockedOn == nil {
		return project.Result{}, refusal.New("NOTHING_LOCKED", "story %s has no locked tests", c.Story.ID).WithFix("edit and commit the tests as you need")
	}
	event := p.NewEvent(c.Story, story.Amended, reason)
	if event.Lock, err = c.Amend(); err != nil {
		return project.Result{}, err
	}
	waiver := story.Waiver{Kind: story.AmendedTests, Reason: reason}
	for _, released := range event.Lock.Released {
		waiver.Tests = append(waiver.Tests, released.Name())
	}
	event.Content, event.Waivers = &c.Content, []story.Waiver{waiver}
	return p.Record(c.Story, event, nil)
}

// AddScope widens the paths that a story may change.
func AddScope(p *project.Project, id string, globs []string, reason string) (project.Result, error) {
	if err := project.CheckGlobs(globs); err != nil {
		return project.Result{}, err
	}
	c, err := waivable(p, id, reason, `git pf scope add GLOB --reason "why"`)
	if err != nil {
		return project.Result{}, err
	}
	if len(c.Story.Scope) == 0 {
		p.Observer.Warn("story %s had no scope, so from now on all else is outside it", c.Story.ID)
	}
	event := p.NewEvent(c.Story, story.Widened, reason)
	event.Scope = globs
	event.Waivers = []story.Waiver{{Kind: story.WidenedScope, Reason: fmt.Sprintf("%s (%s)", reason, strings.Join(globs, ", "))}}
	return p.Record(c.Story, event, nil)
}
