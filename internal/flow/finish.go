package flow

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Each lost race means that another story landed, so this bounds the stories finishing at once.
const landingTries = 32

var errTargetMoved = errors.New("the target moved")

// Finish lands an approved story on its target, if the tests pass on the result.
func (p *Project) Finish(ctx context.Context, id string, mode story.Mode) (Result, error) {
	for range landingTries {
		c, err := p.readyToFinish(id)
		if err != nil {
			return Result{}, err
		}
		if result, err := p.land(ctx, c, mode); !errors.Is(err, errTargetMoved) {
			return result, err
		}
	}
	return Result{}, refusal.CannotCheck("TARGET_BUSY", "the target kept moving while the tests ran").WithFix("git pf finish")
}

func (p *Project) readyToFinish(id string) (gate.Case, error) {
	state, err := p.openStory(id)
	if err != nil {
		return gate.Case{}, err
	}
	if !state.InLastPhase() {
		refused := refusal.New("WRONG_PHASE", "story %s is in %s, and cannot finish before that gate is passed", state.ID, state.Phase)
		if state.Current().Checks(story.Approval) {
			return gate.Case{}, refused.WithFix(`git pf review approve -m "what you checked, at path:line"`)
		}
		return gate.Case{}, refused.WithFix(`git pf next -m "what you did and found"`)
	}
	if err := requireReady(state); err != nil {
		return gate.Case{}, err
	}
	c, err := p.prepare(state)
	if err != nil {
		return c, err
	}
	if _, stale, err := p.staleReview(state, c.Content); !stale {
		return c, err
	}
	if state, _, err = p.expire(state); err != nil {
		return c, err
	}
	return c, refusal.New("STALE_APPROVAL", "the approval is stale: the files changed after it, so story %s is back in %s", state.ID, state.Phase).
		WithFix(`git pf review approve -m "what you checked, at path:line"`)
}

func (p *Project) land(ctx context.Context, c gate.Case, mode story.Mode) (Result, error) {
	state := c.Story
	tips, err := p.targetTips(state.Target)
	if err != nil {
		return Result{}, err
	}
	// A story that builds on the remote's target must not squash the remote's commits into its own.
	onto := tips[0]
	if behind, err := p.Repo.IsAncestor(onto, c.Content.Base); err != nil {
		return Result{}, err
	} else if behind {
		onto = c.Content.Base
	}
	commit, err := p.landingCommit(c, mode, onto)
	if err != nil {
		return Result{}, err
	}
	outcome, err := c.Finishing(ctx, commit)
	if err != nil {
		return Result{}, p.failedAttempt(c, outcome, err)
	}

	event := outcome.Into(newEvent(state, story.Finished, ""), c.Content)
	event.Landing = &story.Landing{Mode: mode, Commit: commit}
	return p.record(state, event, func(w *write, result Result) error {
		if now, err := p.Repo.Lookup(gitstate.BranchRef(state.Target)); err != nil {
			return err
		} else if now != "" && now != tips[0] {
			return errTargetMoved
		}
		w.Landing, w.DropAt = &landing{Target: state.Target, Commit: commit}, c.Content.Commit
		w.Note = &note{On: commit, Text: story.NoteText(result.Event)}
		return p.planReturn(w, state)
	})
}

// planReturn leaves a closed story's branch for its target, unless another work tree has that.
func (p *Project) planReturn(w *write, state story.State) error {
	elsewhere, err := p.Repo.CheckedOut(state.Target)
	if elsewhere == "" {
		w.Switch = &switchover{From: state.Branch, To: state.Target}
	}
	return err
}

// landingCommit builds the commit that would land the story, and moves nothing.
func (p *Project) landingCommit(c gate.Case, mode story.Mode, target gitstate.OID) (gitstate.OID, error) {
	state := c.Story
	if len(c.Files) == 0 {
		return "", refusal.New("NO_CHANGE", "story %s has no change that %s lacks", state.ID, state.Target).WithFix("git pf abandon")
	}
	work, err := p.Repo.Commits(c.Content.Commit, c.Content.Base)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(work, func(commit gitstate.Commit) bool { return commits.IsFixup(commit.Subject()) }); i >= 0 && mode == story.Merge {
		return "", refusal.New("LEFTOVER_FIXUP", "a fixup commit is left over: %s", commits.Shorten(work[i].Subject(), 60)).
			WithFix("git -c sequence.editor=: rebase -i --autosquash %s, or git pf finish --squash", state.Target)
	}
	merged, err := p.Repo.Merge(target, c.Content.Commit)
	if err != nil {
		return "", err
	}
	if !merged.Clean {
		return "", refusal.New("MERGE_CONFLICT", "story %s conflicts with %s", state.ID, state.Target).
			WithFix("git rebase %s, resolve the conflicts, and have that reviewed", state.Target).WithDetails(merged.Conflicts...)
	}
	if mode == story.Squash {
		if hasBase, err := p.Repo.IsAncestor(c.Content.Base, target); err != nil {
			return "", err
		} else if !hasBase {
			return "", refusal.New("TARGET_DIVERGED", "story %s builds on commits that %s lacks, and a squash would take them for its own", state.ID, state.Target).
				WithFix("git pull on %s, or git pf finish --merge", state.Target)
		}
		message := story.LandingMessage(state, squashSubject(state, c.Config, work), false)
		return p.Repo.WriteCommit(merged.Tree, []gitstate.OID{target}, message.String())
	}
	message := story.LandingMessage(state, "Merge branch '"+state.Branch+"'", c.Config.Commits.Handoff)
	return p.Repo.WriteCommit(merged.Tree, []gitstate.OID{target, c.Content.Commit}, message.String())
}

// squashSubject names the story by its title, and by the weightiest type among its commits.
func squashSubject(state story.State, config policy.Config, work []gitstate.Commit) string {
	byWeight := []string{"feat", "fix", "perf", "refactor", "revert", "docs", "build", "ci", "style", "test"}
	subject, weight := ownSubject(config, state.ID), len(byWeight)
	for _, commit := range work {
		parsed, _ := commits.ParseSubject(commit.Subject())
		subject.Breaking = subject.Breaking || parsed.Breaking
		if i := slices.Index(byWeight, parsed.Type); i >= 0 && i < weight {
			subject.Type, weight = parsed.Type, i
		}
	}
	// Conventional rules want no capital first and no full stop last.
	const maxSubject, minDescription = 72, 24
	subject.Description = ""
	title := commits.Inline(strings.TrimRight(state.Title, ". "), max(minDescription, maxSubject-len(subject.String())))
	first, size := utf8.DecodeRuneInString(title)
	second, _ := utf8.DecodeRuneInString(title[size:])
	switch {
	case title == "":
		title = "finish the story"
	case !unicode.IsUpper(second):
		title = string(unicode.ToLower(first)) + title[size:]
	case config.Commits.Scope == scopeFree:
		acronym, _, _ := strings.Cut(title, " ")
		title = strings.ToLower(acronym) + title[len(acronym):]
	}
	subject.Description = title
	return subject.String()
}

func cannotLand(target string, err error) error {
	if !gitstate.Refused(err) {
		return err
	}
	return refusal.New("TARGET_IN_USE", "%s cannot be moved: %v", target, err).
		WithFix("commit or stash the work in %s's checkout, then git pf finish", target)
}
