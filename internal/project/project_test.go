package project_test

import (
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func TestSquashSubject(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ title, work, want string }{
		{"Retry uploads.", "test: a,feat: b,fix: c", "feat(7): retry uploads"},
		{"API limits", "docs: a,fix!: b", "fix(7)!: API limits"},
		{"...", "no type", "chore(7): finish the story"},
	} {
		var work []gitstate.Commit
		for subject := range strings.SplitSeq(c.work, ",") {
			work = append(work, gitstate.Commit{Message: subject + "\n"})
		}
		testkit.Equal(t, c.title, project.SquashSubject("7", c.title, policy.Config{}, work), c.want)
	}
}

func TestCheckTitle(t *testing.T) {
	t.Parallel()
	testkit.NoError(t, project.CheckTitle(strings.Repeat("é", project.MaxTitle), ""))
	for title, code := range map[string]string{"\t\n": "USAGE", "caf\xe9": "NOT_TEXT", strings.Repeat("x", project.MaxTitle+1): "TOO_LARGE"} {
		testkit.Refused(t, project.CheckTitle(title, ""), code)
	}
}

func TestTheActiveStoryFollowsTheBranch(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	state := k.Start("a1")
	testkit.Equal(t, "on its branch", k.Story("").ID, "a1")
	testkit.Refused(t, k.Project().RequireFree("A1", ""), "STORY_EXISTS")
	testkit.Refused(t, k.Project().RequireFree("b", state.Branch), "BRANCH_IN_USE")
	k.Git("switch", "-q", "main")
	_, err := k.Project().Story("")
	testkit.Refused(t, err, "NO_ACTIVE_STORY")
}

func TestAStoryIsRuledByItsTargetAndChargedOnlyWithItsOwnChange(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t, "review:\n  independent: true\n")
	state := k.Start("1")
	k.Commit(policy.ConfigPath, projectkit.Config)
	k.Git("switch", "-q", "main")
	target := k.Commit("others.txt", "x\n")
	k.Git("switch", "-q", state.Branch)
	p := k.Project()
	config, source, err := p.ConfigFor(state)
	testkit.NoError(t, err)
	testkit.Equal(t, "source", source, target)
	testkit.Equal(t, "independent", config.Review.Independent, true)
	_, files, err := p.ChangeOf(state)
	testkit.NoError(t, err)
	if len(files) != 1 || files[0].Path() != policy.ConfigPath {
		t.Errorf("the change is %v", files)
	}
}

func TestRecordKeepsARivalsEventAndRefusesAfterAMove(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	seen, p := k.Start("1"), k.Project()
	for _, text := range []string{"first", "second"} {
		_, err := p.Record(seen, p.NewEvent(seen, story.Decided, text), nil)
		testkit.NoError(t, err)
	}
	testkit.Equal(t, "events", len(k.Story("1").Events), len(seen.Events)+2)
	_, err := p.Record(seen, p.NewEvent(seen, story.WasDropped, ""), nil)
	testkit.NoError(t, err)
	_, err = p.Record(seen, p.NewEvent(seen, story.Decided, "late"), nil)
	testkit.Refused(t, err, "STORY_MOVED")
}

func TestTheBoardIsInNaturalOrderAlsoFromPackedRefs(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	for _, id := range []string{"1-10", "2-1", "1-9"} {
		k.Plan(id, story.Card{Title: "Story " + id})
	}
	k.Git("pack-refs", "--all")
	for _, reading := range []string{"first", "stored"} {
		found, err := k.Project().StoriesWith(project.Named("1-10"), project.Named("1-9"), project.Named("1"))
		testkit.NoError(t, err)
		var ids []string
		for _, summary := range found {
			ids = append(ids, summary.Story)
		}
		testkit.Equal(t, reading, ids, []string{"1-9", "1-10"})
	}
}
