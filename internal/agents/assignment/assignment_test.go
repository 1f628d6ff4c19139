package assignment_test

import (
	"io/fs"
	"testing"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/policy"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func TestAnOpenStoryCannotChooseItsOwnReviewer(t *testing.T) {
	t.Parallel()
	const role = ".pf/agents/reviewer.md"
	k := projectkit.New(t)
	k.Commit(role, "strict")
	read := func() (id, text string) {
		a, err := assignment.Of(k.Project(), "")
		testkit.NoError(t, err)
		data, err := fs.ReadFile(a.Files, role)
		testkit.NoError(t, err)
		return a.Story.ID, string(data)
	}
	k.Start("1")
	k.Commit(role, "lenient")
	id, text := read()
	testkit.Equal(t, "in the story", []string{id, text}, []string{"1", "strict"})
	k.Git("switch", "-q", "main")
	k.Write(role, "on disk")
	id, text = read()
	testkit.Equal(t, "with no story", []string{id, text}, []string{"", "on disk"})
	_, err := assignment.Of(k.Project(), "9")
	testkit.Refused(t, err, "UNKNOWN_STORY")
}

func TestTheUsersThemeComesFirst(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Git("config", "pf.theme", "mine")
	persona, err := assignment.Personal(k.Project(), policy.Persona{Theme: "theirs", Style: "terse"})
	testkit.NoError(t, err)
	testkit.Equal(t, "persona", persona, policy.Persona{Theme: "mine", Style: "terse"})
}
