package pulls

import (
	"slices"
	"strings"
	"unicode"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/flow"
	"gitpf/internal/forge"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/story"
)

// What is kept of a review. The host has the rest.
const (
	maxText     = 20_000
	maxComment  = 2_000
	maxComments = 100
)

// fetch brings a commit of the pull request here. One that was pushed over may be gone for good.
func (h *hearing) fetch(commit gitstate.OID) error {
	if here, _ := project.Obtain(h.p.Repo, h.way.into, h.pull, commit); !here {
		return refusal.CannotCheck(check.CodeMissingObjects, "%s does not give the commit %.12s of pull request %d", h.way.into, commit, h.pull.Number).WithFix("git pf sync, later")
	}
	return nil
}

// changeAt is the story's change as a commit of the pull request has it.
func (h *hearing) changeAt(commit gitstate.OID) (story.Content, []gitstate.FileChange, error) {
	content, err := h.p.ContentAt(h.state, commit)
	// A merge has made the commit the target's own, so the target as it is now shows no start.
	if err == nil && content.Base == commit && h.pull.State == forge.Merged && project.IsCommit(h.p.Repo, h.pull.Onto) {
		var fork gitstate.OID
		if fork, err = h.p.Repo.MergeBase(commit, h.pull.Onto); err == nil {
			content, err = project.ContentBetween(h.p.Repo, fork, commit)
		}
	}
	if err != nil {
		return content, nil, err
	}
	files, err := h.p.Repo.Diff(content.BaseTree, content.Tree)
	content.Digest = branching.DigestOf(files)
	return content, files, err
}

func (h *hearing) isAtTip(content story.Content) (bool, error) {
	tip, _, err := h.changeAt(h.pull.Tip)
	if err != nil {
		return false, err
	}
	return check.Current(h.p.Repo, content, tip)
}

func (h *hearing) name(review forge.Review) story.HostReview {
	login := strings.Map(func(r rune) rune {
		if r == ' ' || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, commits.Shorten(review.By.Login, 255))
	return story.HostReview{Pull: h.pull.Number, Review: review.ID, Login: login, URL: linkOrNothing(review.URL)}
}

// hear makes a verdict of a review, on the change at a commit.
func (h *hearing) hear(review forge.Review, commit gitstate.OID) (heard flow.Heard, err error) {
	heard = flow.Heard{Review: h.name(review), Text: kept(review.Text, maxText), Findings: findingsOf(review)}
	heard.Subject = check.Subject{Repo: h.p.Repo, Config: h.config, Observer: h.p.Observer, Story: h.state}
	heard.Content, heard.Files, err = h.changeAt(commit)
	return heard, err
}

// hearIfCurrent also reports whether an approval is of the change that the pull request has now.
func (h *hearing) hearIfCurrent(review forge.Review) (heard flow.Heard, current bool, err error) {
	if h.fetch(review.Saw) != nil {
		return heard, false, nil //nolint:nilerr // An approval of a commit that is gone counts for nothing.
	}
	if heard, err = h.hear(review, review.Saw); err != nil {
		return heard, false, err
	}
	// A sync runs no code but what the target has, or this clone's own branch.
	heard.MayRun = h.pull.State == forge.Merged || h.isOnOwnBranch(heard.Content)
	current, err = h.isAtTip(heard.Content)
	return heard, current, err
}

func (h *hearing) isOnOwnBranch(content story.Content) bool {
	own, _, err := h.p.ChangeOf(h.state)
	if err != nil {
		return false
	}
	same, _ := check.Current(h.p.Repo, content, own)
	return same
}

// findingsOf takes a comment for a P2, unless it begins with another priority. An approval's are only remarks.
func findingsOf(review forge.Review) []story.Finding {
	var findings []story.Finding
	for _, comment := range review.Comments[:min(len(review.Comments), maxComments)] {
		finding := story.Finding{Priority: "P2", Path: oneLine(kept(comment.Path, maxComment)), Line: max(comment.Line, 0), Text: oneLine(kept(comment.Text, maxComment))}
		first, rest, _ := strings.Cut(finding.Text, " ")
		if first = strings.ToUpper(strings.Trim(first, "[]:*")); rest != "" && slices.Contains([]string{"P0", "P1", "P2", "P3"}, first) {
			finding.Priority, finding.Text = first, rest
		}
		if review.Approves && finding.Blocks() {
			finding.Priority = "P2"
		}
		if finding.Line == 0 && finding.Path != "" {
			finding.Path, finding.Text = "", finding.Path+": "+finding.Text
		}
		findings = append(findings, finding)
	}
	return findings
}

// kept masks before it cuts, since half a secret is no longer known for one.
func kept(said string, limit int) string {
	runes := []rune(strings.TrimSpace(secret.Mask(strings.ReplaceAll(said, "\r\n", "\n"))))
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	return string(runes)
}

func oneLine(said string) string { return strings.Join(strings.Fields(said), " ") }
