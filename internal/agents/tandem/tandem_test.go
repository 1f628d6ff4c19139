package tandem_test

import (
	"strings"
	"testing"

	"gitpf/internal/agents/tandem"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
	"gitpf/internal/tool"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

// pair begins a pairing, in which the test is the partner.
func pair(t *testing.T, k *projectkit.Kit, scope story.Watch) sessions.Store {
	repo := k.Open()
	store := sessions.Of(repo)
	unlock, err := repo.LockRun(0)
	testkit.NoError(t, err)
	t.Cleanup(unlock)
	_, err = store.BeginShift(sessions.Shift{Session: "owner"})
	testkit.NoError(t, err)
	testkit.NoError(t, store.BeginPairing(sessions.Pairing{Shift: sessions.Shift{Session: "partner"}, Scopes: []story.Watch{scope}, Head: k.ID("HEAD")}))
	t.Setenv(sessions.Variable, "partner")
	return store
}

func watch(t *testing.T, k *projectkit.Kit) (texts []string) {
	t.Helper()
	sights, err := tandem.Watch(t.Context(), k.Project(), 0)
	testkit.NoError(t, err)
	for _, sight := range sights {
		texts = append(texts, sight.Text)
	}
	return texts
}

func TestEachCallIsShownOnceAndOnlyToThePartner(t *testing.T) {
	k := projectkit.New(t)
	store := pair(t, k, story.ToolWatch)
	testkit.NoError(t, tandem.OpenLog(store))
	tandem.LogCall(store, tool.Call{Tool: "Bash", Command: "cat >a <<END\ncontent\nEND"}, true)
	testkit.Equal(t, "first", watch(t, k), []string{"Bash cat >a <<END (failed)"})
	testkit.Equal(t, "again", watch(t, k), nil)
	t.Setenv(sessions.Variable, "owner")
	_, err := tandem.Watch(t.Context(), k.Project(), 0)
	testkit.Refused(t, err, "NOT_THE_PARTNER")
	store.EndPairing()
	_, err = tandem.Watch(t.Context(), k.Project(), 0)
	testkit.Refused(t, err, "TANDEM_OVER")
}

func TestAFileIsShownAsWhatChangedSinceTheLastLook(t *testing.T) {
	k := projectkit.New(t)
	pair(t, k, story.FileWatch)
	k.Write(".env", "A=b\n")
	testkit.Equal(t, "secrets", watch(t, k), []string{".env\n(not shown: it may hold secrets)"})
	k.Write("a.txt", "one\n")
	watch(t, k)
	k.Commit("a.txt", "one\ntwo\n")
	if seen := watch(t, k); len(seen) != 1 || !strings.Contains(seen[0], "+two") || strings.Contains(seen[0], "+one") {
		t.Errorf("saw %q", seen)
	}
}
