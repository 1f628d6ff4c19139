package audit_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

var author, reviewer, other = forge.Account{ID: 1, Login: "bot"}, forge.Account{ID: 2, Login: "rev"}, forge.Account{ID: 3, Login: "other"}

// fakeHost knows a merged pull request by its last commit alone, as Gitea does.
type fakeHost struct {
	forge.Host
	pulls     []*forge.Pull
	reviews   map[int][]forge.Review
	questions int
	down      bool
}

func (h *fakeHost) Pull(_ context.Context, number int) (forge.Pull, error) {
	h.questions++
	return *h.pulls[number-1], nil
}

func (h *fakeHost) PullsWith(_ context.Context, commit gitstate.OID) (found []forge.Pull, _ error) {
	h.questions++
	for _, pull := range h.pulls {
		if pull.Landed == commit {
			found = append(found, *pull)
		}
	}
	return found, nil
}

func (h *fakeHost) Reviews(_ context.Context, pull forge.Pull) ([]forge.Review, error) {
	h.questions++
	return h.reviews[pull.Number], nil
}

func (*fakeHost) MayWrite(context.Context, forge.Review) (bool, error) { return true, nil }

// team is a repository and its host.
type team struct {
	*projectkit.Kit
	*fakeHost
	t      *testing.T
	start  gitstate.OID
	strict bool
}

const lines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"

func newTeam(t *testing.T) *team {
	k := projectkit.New(t, "review:\n  forge: true\n")
	k.Git("remote", "add", "origin", k.Dir)
	return &team{Kit: k, fakeHost: &fakeHost{reviews: map[int][]forge.Review{}}, t: t, start: k.Commit("list.txt", lines)}
}

// open makes a pull request of three commits, and stays on its branch.
func (m *team) open() *forge.Pull {
	name := fmt.Sprint("pull", len(m.pulls)+1)
	m.Git("switch", "-qc", name, "main")
	m.Commit(name+".txt", "one\n")
	m.Commit(name+".txt", "two\n")
	m.Commit(name+"-b.txt", "three\n")
	return m.propose()
}

func (m *team) propose() *forge.Pull {
	pull := &forge.Pull{Number: len(m.pulls) + 1, State: forge.Open, Author: author, Base: "main", Tip: m.ID("HEAD"), Onto: m.ID("main")}
	m.pulls = append(m.pulls, pull)
	return pull
}

func (m *team) review(pull *forge.Pull, by forge.Account, approves bool) *forge.Review {
	m.reviews[pull.Number] = append(m.reviews[pull.Number], forge.Review{ID: "r", By: by, Approves: approves, Saw: pull.Tip, At: time.Now()})
	all := m.reviews[pull.Number]
	return &all[len(all)-1]
}

// build puts a pull request on top of HEAD.
func (m *team) build(pull *forge.Pull, how string) {
	switch tip := string(pull.Tip); how {
	case "merge":
		m.Git("merge", "-q", "--no-ff", "--no-edit", tip)
	case "squash":
		m.Git("merge", "-q", "--squash", tip)
		m.Git("commit", "-qm", fmt.Sprintf("chore: update (#%d)", pull.Number))
	case "rebase":
		m.Git("cherry-pick", "--allow-empty", "HEAD.."+tip)
	case "fast-forward":
		m.Git("merge", "-q", "--ff-only", tip)
	}
}

func (m *team) merge(pull *forge.Pull, how string) {
	m.Git("switch", "-q", "main")
	m.build(pull, how)
	pull.State, pull.Landed = forge.Merged, m.ID("HEAD")
}

// audit gives the rules that HEAD breaks, or the code of what could not be checked.
func (m *team) audit(named ...int) string {
	m.t.Helper()
	job, err := audit.NewJob(m.Project(), m.start, m.ID("HEAD"))
	testkit.NoError(m.t, err)
	job.Strict, job.Pulls, job.Host = m.strict, named, func(context.Context) (forge.Host, error) {
		if m.down {
			return nil, refusal.CannotCheck("DOWN", "no answer")
		}
		return m.fakeHost, nil
	}
	report, err := job.Run(m.t.Context())
	if refused := refusal.From(err); refused != nil && refused.Kind == refusal.Unchecked {
		return refused.Code
	}
	testkit.NoError(m.t, err)
	var rules []string
	for _, problem := range report.Problems {
		m.t.Log(problem)
		rules = append(rules, string(problem.Rule))
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}

func TestAPullRequestCoversWhatItsReviewerSaw(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"merge", "squash", "rebase", "fast-forward"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			m := newTeam(t)
			first := m.open()
			first.Tip = m.Commit("list.txt", "0\n"+lines)
			m.review(first, reviewer, true)
			if how == "fast-forward" {
				m.merge(first, how)
			}
			second := m.open()
			m.Commit("list.txt", m.Git("show", "HEAD:list.txt")+"\n10\n")
			m.Git("commit", "-q", "--allow-empty", "-m", "chore: nothing")
			second.Tip = m.ID("HEAD")
			approval := m.review(second, reviewer, true)
			m.merge(first, map[bool]string{true: how, false: "squash"}[how == "fast-forward"])
			before := m.ID("main")
			m.merge(second, how)
			testkit.Equal(t, "approved", m.audit(), "")
			testkit.Equal(t, "few questions", m.questions <= 5, true)

			approval.Dismissed, m.questions = true, 0
			testkit.Equal(t, "dismissed", m.audit(), "unapproved uncovered")
			testkit.Equal(t, "few questions when refused", m.questions <= 5, true)
			approval.Dismissed, approval.By = false, author
			testkit.Equal(t, "the author's own", m.audit(), "unapproved uncovered")
			approval.By, second.Base = reviewer, "scratch"
			testkit.Equal(t, "another target", strings.Contains(m.audit(), "uncovered"), true)
			second.Base = "main"

			m.Git("reset", "-q", "--hard", string(before))
			m.Git("switch", "-q", "pull2")
			second.Tip = m.Commit("late.txt", "unseen\n")
			m.merge(second, how)
			testkit.Equal(t, "pushed after the approval", m.audit(), "stale uncovered")
			m.review(second, reviewer, true)
			m.review(second, other, false)
			testkit.Equal(t, "changes requested", m.audit(), "unapproved uncovered")
		})
	}
}

func TestAnApprovalOnTheHostCoversNoDirectPush(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	pull := m.open()
	m.review(pull, reviewer, true)
	m.Git("switch", "-q", "main")
	m.build(pull, "squash")
	testkit.Equal(t, "naming an open one", m.audit(), "uncovered")
	pull.State, pull.Landed = forge.Merged, m.ID("HEAD")
	m.Git("revert", "--no-edit", "HEAD")
	m.start = m.ID("HEAD")
	m.build(pull, "squash")
	testkit.Equal(t, "used twice", m.audit(), "uncovered")

	m.start = m.ID("HEAD")
	m.Commit("direct.txt", "unseen\n")
	above := m.open()
	m.review(above, reviewer, true)
	m.merge(above, "fast-forward")
	testkit.Equal(t, "below a fast-forward", m.audit(), "uncovered")
	above.Onto = ""
	testkit.Equal(t, "no known start", m.audit(), "NO_PULL_BASE")
}

func TestAnOpenPullRequestPassesItsOwnCheck(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	first, second := m.open(), m.open()
	m.Git("switch", "-q", "main")
	m.start = m.Commit("moved.txt", "on\n")
	m.Git("switch", "-q", "pull1")
	testkit.Equal(t, "no review", m.audit(1), "unapproved uncovered")
	m.review(first, reviewer, true)
	testkit.Equal(t, "approved", m.audit(1), "")
	testkit.Equal(t, "not named", m.audit(), "uncovered")
	m.Git("merge", "-q", "--no-edit", "main")
	first.Tip = m.ID("HEAD")
	testkit.Equal(t, "brought up to date", m.audit(1), "")
	m.Git("rm", "-q", "moved.txt")
	m.Git("commit", "-q", "--amend", "--no-edit")
	first.Tip = m.ID("HEAD")
	testkit.Equal(t, "undoing the target", m.audit(1), "stale uncovered")

	first.Tip = m.reviews[1][0].Saw
	for _, how := range []string{"merge", "squash", "rebase"} {
		m.Git("switch", "-qd", "main")
		m.build(first, how)
		m.build(second, how)
		m.reviews[2] = nil
		testkit.Equal(t, how+" queue with one unapproved", m.audit(1, 2), "unapproved uncovered")
		m.review(second, reviewer, true)
		testkit.Equal(t, how+" queue", m.audit(1, 2), "")
	}
}

func TestAFastForwardThatMergedTheTargetIn(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	first, second := m.open(), m.open()
	approval := m.review(first, reviewer, true)
	m.review(second, reviewer, true)
	m.merge(first, "squash")
	m.Git("switch", "-q", "pull2")
	m.Git("merge", "-q", "--no-edit", "main")
	second.Tip, second.Onto = m.ID("HEAD"), m.ID("main")
	m.merge(second, "fast-forward")
	testkit.Equal(t, "both approved", m.audit(), "")
	approval.Dismissed = true
	testkit.Equal(t, "the side is audited", m.audit(), "unapproved uncovered")
}

func TestAPullRequestOnOneThatWasSquashed(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	below := m.open()
	m.Git("switch", "-qc", "above")
	m.Commit("above.txt", "more\n")
	above := m.propose()
	m.review(below, reviewer, true)
	m.review(above, reviewer, true)
	m.merge(below, "squash")
	m.merge(above, "squash")
	testkit.Equal(t, "problems", m.audit(), "")
}

func TestNoAnswerPassesNothingAndHidesNothing(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.down = true
	m.Start("1")
	m.Approve("notes.txt")
	testkit.Equal(t, "a local approval needs no host", m.audit(), "")
	pull := m.open()
	approval := m.review(pull, reviewer, true)
	m.merge(pull, "squash")
	testkit.Equal(t, "down", m.audit(), "DOWN")
	m.down, approval.Saw = false, gitstate.OID(strings.Repeat("1", len(pull.Tip)))
	testkit.Equal(t, "a commit that is gone", m.audit(), "NO_PULL_COMMIT")
	m.down = true
	m.Git("commit", "-q", "--allow-empty", "-m", "chore: approve\n\n"+story.StoryKey+": 1\n"+story.VerdictKey+": rejected")
	testkit.Equal(t, "a certain failure", m.audit(), "forged")
}

func TestAChangeCannotTurnTheHostOn(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.start = m.Commit(policy.ConfigPath, projectkit.Config)
	pull := m.open()
	pull.Tip = m.Commit(policy.ConfigPath, projectkit.Config+"review:\n  forge: true\n")
	m.review(pull, reviewer, true)
	m.merge(pull, "squash")
	testkit.Equal(t, "problems", m.audit(), "uncovered")
	testkit.Equal(t, "questions", m.questions, 0)
}

func TestVerifyHoldsForAPullRequest(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	const test = "def test_sum():\n    assert sum([1, 2]) == 3\n"
	m.start = m.Commit("test_sum.py", test)
	pull := m.open()
	pull.Tip = m.Commit("test_sum.py", "import pytest\n\n@pytest.mark.skip\n"+test)
	m.review(pull, reviewer, true)
	testkit.Equal(t, "a skipped test", m.audit(1), "finding")
	m.Git("commit", "-q", "--allow-empty", "-m", "chore: skip\n\nPf-Waive: skipped test_sum.py it is being replaced")
	pull.Tip = m.ID("HEAD")
	testkit.Equal(t, "a waiver that nobody saw", m.audit(1), "finding")
	m.review(pull, reviewer, true)
	m.merge(pull, "squash")
	testkit.Equal(t, "waived", m.audit(), "")
	m.strict = true
	testkit.Equal(t, "strict", m.audit(), "waiver")
}

func TestAStoryNeedsNoSyncAndAForkNoLedger(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Start("1")
	m.Submit("notes.txt")
	pull := m.propose()
	m.review(pull, reviewer, true)
	testkit.Equal(t, "before a sync", m.audit(1), "")
	m.Git("update-ref", "-d", story.Ref("1"))
	m.merge(pull, "rebase")
	testkit.Equal(t, "with its ledger elsewhere", m.audit(), "")
	m.reviews[1] = nil
	testkit.Equal(t, "and no approval", m.audit(), "NO_LEDGER")
}

// claim approves a story by writing, in its ledger, that the host did.
func (m *team) claim() *forge.Pull {
	m.Start("1")
	m.Approve("notes.txt")
	event := *m.Story("1").Approval
	m.Git("update-ref", story.Ref("1"), string(event.Parents[0]))
	m.Git("reset", "-q", "--hard", string(event.Content.Commit))
	pull := m.propose()
	event.Host, event.SelfReviewed = &story.HostReview{Pull: pull.Number, Review: "r", Login: reviewer.Login}, false
	p := m.Project()
	_, err := p.Record(m.Story("1"), event, nil)
	testkit.NoError(m.t, err)
	return pull
}

func TestALedgerIsNoWitnessForTheHost(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	pull := m.claim()
	m.merge(pull, "squash")
	testkit.Equal(t, "no such review", m.audit(), "unapproved")
	approval := m.review(pull, reviewer, true)
	testkit.Equal(t, "borne out", m.audit(), "")
	pull.Base = "scratch"
	testkit.Equal(t, "another target", m.audit(), "unapproved")
	m.Git("switch", "-qd", string(m.start))
	pull.Base, approval.Saw = "main", m.Commit("notes.txt", "harmless\n")
	m.Git("switch", "-q", "main")
	testkit.Equal(t, "of other content", m.audit(), "stale")
	m.down = true
	testkit.Equal(t, "down", m.audit(), "DOWN")
}

func TestALedgerCannotBorrowAnEarlierApproval(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Git("switch", "-qc", "earlier")
	m.Commit("notes.txt", "one\n")
	earlier := m.propose()
	m.review(earlier, reviewer, true)
	m.merge(earlier, "squash")
	m.Git("revert", "--no-edit", "HEAD")
	m.start, m.pulls = m.ID("HEAD"), nil
	m.merge(m.claim(), "squash")
	m.pulls[0] = earlier
	testkit.Equal(t, "problems", m.audit(), "stale")
}

func TestHooksPassNothingThatTheyCouldNotCheck(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.merge(m.claim(), "squash")
	testkit.Refused(t, audit.RequireLandable(t.Context(), m.Project(), m.start, m.ID("main")), forge.CodeNoForge)
	m.Git("update-ref", "refs/remotes/origin/main", "main")
	testkit.NoError(t, audit.RequireLandable(t.Context(), m.Project(), m.start, m.ID("main")))

	server, err := audit.NewJob(m.Project(), m.start, m.ID("main"))
	testkit.NoError(t, err)
	server.Host, server.FindsPulls = nil, false
	_, err = server.Run(t.Context())
	testkit.Refused(t, err, "NO_HOST")
}
