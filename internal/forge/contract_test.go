package forge

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/forgekit"
)

const (
	owner = forgekit.Owner
	alice = forgekit.Alice
	bob   = forgekit.Bob
	carol = forgekit.Carol
	// branch has what must be escaped in a URL.
	branch = "feat/a+b#1"
)

// world is a repository on a host, and what people do there. Its lists have two items a page.
type world interface {
	client(who string) *client
	base() gitstate.OID
	// push puts a new commit on a branch, or with amend replaces its last.
	push(head Branch, amend bool) gitstate.OID
	deleteBranch(name string)
	fork(who string) string
	Approve(who string, pull int)
	Reject(who string, pull int, text string, remarks ...forgekit.Remark)
	Comment(who string, pull int, text string)
	Dismiss(whose string, pull int)
	Allow(who, access string)
	Merge(pull int, style string)
	Close(pull int)
}

func TestContract(t *testing.T) {
	t.Parallel()
	for kind, start := range map[Kind]func(*testing.T) world{
		Gitea:  realGitea,
		GitHub: func(t *testing.T) world { return localGitHub(t) },
		GitLab: func(t *testing.T) world { return localGitLab(t) },
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			w := start(t)
			c := contract{t, w}
			pull := c.proposes()
			pull = c.countsReviews(pull)
			c.merges(pull)
			c.keepsForksApart(pull)
			c.refusesStrangers(pull)
		})
	}
}

type contract struct {
	t *testing.T
	world
}

// host is a new one each time, as each command has.
func (c contract) host() Host { return newHost(c.client(alice)) }

func (c contract) pull(number int) Pull {
	c.t.Helper()
	pull, err := c.host().Pull(c.t.Context(), number)
	testkit.NoError(c.t, err)
	return pull
}

func (c contract) numbers(pulls []Pull, err error) (numbers []int) {
	c.t.Helper()
	testkit.NoError(c.t, err)
	for _, pull := range pulls {
		numbers = append(numbers, pull.Number)
	}
	return numbers
}

func (c contract) proposes() Pull {
	t, head := c.t, Branch{Name: branch}
	tip := c.push(head, false)
	testkit.Equal(t, "before any", c.numbers(c.host().PullsFrom(t.Context(), head)), nil)
	draft, err := c.host().Propose(t.Context(), Proposal{Head: head, Base: "main", Title: "Größe", Body: "one", Draft: true})
	testkit.NoError(t, err)
	want := Pull{
		Number: 1, URL: draft.URL, State: Open, Draft: true, Author: Account{draft.Author.ID, alice}, Head: head, Base: "main",
		Title: "Größe", Body: "one", Tip: tip, Ref: draft.Ref, Onto: c.base(),
	}
	testkit.Equal(t, "opened", draft, want)
	testkit.Equal(t, "link and ref", strings.HasSuffix(draft.URL, "/1") && strings.HasSuffix(draft.Ref, "/1/head"), true)

	want.Draft, want.Title, want.Body = false, "Size", "two\n\n\"<b>\" & more"
	ready, err := c.host().Propose(t.Context(), Proposal{Head: head, Base: "main", Title: want.Title, Body: want.Body})
	testkit.NoError(t, err)
	testkit.Equal(t, "updated", ready, want)
	testkit.Equal(t, "read back", c.pull(1), want)
	testkit.Equal(t, "of its branch", c.numbers(c.host().PullsFrom(t.Context(), head)), []int{1})
	testkit.Equal(t, "of another", c.numbers(c.host().PullsFrom(t.Context(), Branch{Name: "feat/a"})), nil)
	return ready
}

// stands compares who says what of which commit.
func (c contract) stands(what string, pull Pull, want ...string) []Review {
	c.t.Helper()
	standing, err := Standing(c.t.Context(), c.host(), pull)
	testkit.NoError(c.t, err)
	var got []string
	for _, review := range standing {
		got = append(got, verdict(review.By.Login, review.Approves, review.Saw))
	}
	if testkit.Equal(c.t, what, got, want); len(got) != len(want) {
		c.t.FailNow()
	}
	return standing
}

func verdict(who string, approves bool, saw gitstate.OID) string {
	return fmt.Sprintf("%s approves=%t %s", who, approves, saw)
}

func (c contract) countsReviews(pull Pull) Pull {
	t, first := c.t, pull.Tip
	c.Comment(owner, 1, "Looking.")
	c.stands("a comment", pull)
	c.Reject(bob, 1, "Not yet.", forgekit.Remark{Path: "file", Line: 1, Text: "Why?"}, forgekit.Remark{Path: "file", Line: 2, Text: "And this?"})
	rejection := c.stands("changes requested", pull, verdict(bob, false, first))[0]
	testkit.Equal(t, "its text", rejection.Text, "Not yet.")
	testkit.Equal(t, "its comments", rejection.Comments, []Comment{{"file", 1, "Why?"}, {"file", 2, "And this?"}})

	second := c.push(pull.Head, false)
	c.Approve(owner, 1)
	pull = c.pull(1)
	testkit.Equal(t, "the tip", pull.Tip, second)
	both := c.stands("another's approval", pull, verdict(bob, false, first), verdict(owner, true, second))
	testkit.Equal(t, "the rejection is the same", both[0].ID, rejection.ID)
	c.failsWhenTheHostDoes(pull)

	c.Dismiss(owner, 1)
	c.Approve(carol, 1)
	c.Approve(bob, 1)
	c.Comment(bob, 1, "Thanks.")
	approval := c.stands("dismissed, a reader's, and a changed mind", pull, verdict(bob, true, second))[0]
	testkit.Equal(t, "a new review has a new id", approval.ID != rejection.ID && approval.ID != "", true)
	c.Allow(bob, "read")
	c.stands("no longer a writer", pull)
	c.Allow(bob, "write")

	third := c.push(pull.Head, true)
	c.Comment(carol, 1, "It changed.")
	pull = c.pull(1)
	testkit.Equal(t, "the tip after a force push", pull.Tip, third)
	c.stands("an approval stays with what was seen", pull, verdict(bob, true, second))
	return pull
}

func (c contract) merges(open Pull) {
	t := c.t
	testkit.Equal(t, "landed while open", open.Landed, "")
	c.Merge(1, "squash")
	c.push(open.Head, false)
	merged := c.pull(1)
	testkit.Equal(t, "state", merged.State, Merged)
	testkit.Equal(t, "the tip, though the branch moved on", merged.Tip, open.Tip)
	testkit.Equal(t, "onto", merged.Onto, c.base())
	testkit.Equal(t, "a commit of its own landed", merged.Landed.Valid() && merged.Landed != merged.Tip, true)

	c.deleteBranch(branch)
	with, err := c.host().PullsWith(t.Context(), merged.Landed)
	testkit.NoError(t, err)
	testkit.Equal(t, "with what landed, once the branch is gone", with, []Pull{merged})
	testkit.Equal(t, "with a commit pushed directly", c.numbers(c.host().PullsWith(t.Context(), c.base())), nil)
	testkit.Equal(t, "with a commit never pushed", c.numbers(c.host().PullsWith(t.Context(), commit(0xdead))), nil)
}

func (c contract) keepsForksApart(own Pull) {
	t, head := c.t, Branch{Fork: c.fork(carol), Name: branch}
	tip := c.push(head, false)
	for _, number := range []int{2, 3, 4} {
		pull, err := newHost(c.client(carol)).Propose(t.Context(), Proposal{Head: head, Base: "main", Title: "From afar"})
		testkit.NoError(t, err)
		testkit.Equal(t, "a closed one is not reopened", pull.Number, number)
		testkit.Equal(t, "head", pull.Head, head)
		testkit.Equal(t, "tip", pull.Tip, tip)
		c.Close(number)
	}
	testkit.Equal(t, "closed", c.pull(2).State, Closed)
	testkit.Equal(t, "the fork's", c.numbers(c.host().PullsFrom(t.Context(), head)), []int{4, 3, 2})
	testkit.Equal(t, "ours of the same name", c.numbers(c.host().PullsFrom(t.Context(), own.Head)), []int{1})
}

func (c contract) refusesStrangers(pull Pull) {
	_, err := c.host().Pull(c.t.Context(), 99)
	testkit.Refused(c.t, err, CodeRefused)
	for name, ask := range questions(c.t.Context(), pull) {
		wrongToken, wrongRepo := c.client(alice), c.client(alice)
		wrongToken.token, wrongRepo.address.Path = strings.Repeat("5", 40), "owner/other"
		wantUnchecked(c.t, name+" with a wrong token", ask(newHost(wrongToken)), wrongToken, CodeRefused)
		wantUnchecked(c.t, name+" of a wrong repository", ask(newHost(wrongRepo)), wrongRepo, CodeRefused)
	}
}
