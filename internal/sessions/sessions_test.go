package sessions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gitpf/internal/sessions"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestSessionsAreListedLastSeenFirst(t *testing.T) {
	t.Parallel()
	store := sessions.Of(testkit.NewRepo(t).Open())
	for i, id := range []string{"old", "../new", "gone"} {
		testkit.NoError(t, store.Save(sessions.Session{ID: id, Host: "pi", Seen: time.Unix(int64(i), 0)}))
	}
	testkit.NoError(t, store.Remove("gone"))
	var ids []string
	for _, session := range store.All() {
		ids = append(ids, session.ID)
	}
	testkit.Equal(t, "ids", ids, []string{"../new", "old"})
	testkit.Equal(t, "a saved one", store.Get("../new").Host, "pi")
	testkit.Equal(t, "a removed one", store.Get("gone"), sessions.Session{ID: "gone"})
}

func TestAFreshTranscriptKeepsASessionAlive(t *testing.T) {
	t.Parallel()
	transcript, longAgo := filepath.Join(t.TempDir(), "log"), time.Now().Add(-sessions.Lifetime-time.Hour)
	testkit.NoError(t, os.WriteFile(transcript, nil, 0o600))
	testkit.Equal(t, "just seen", sessions.Session{Seen: time.Now()}.IsDead(), false)
	testkit.Equal(t, "silent", sessions.Session{Seen: longAgo}.IsDead(), true)
	testkit.Equal(t, "still writing", sessions.Session{Seen: longAgo, Transcript: transcript}.IsDead(), false)
}

func TestTheCallerIsTheShiftThenTheEnvironmentThenTheAnnouncement(t *testing.T) {
	for _, name := range sessions.Variables() {
		t.Setenv(name, "")
	}
	repo := testkit.NewRepo(t).Open()
	store, announced := sessions.Of(repo), sessions.Caller{Session: "a", Agent: "sub"}
	testkit.NoError(t, store.Announce("next", announced))
	testkit.Equal(t, "announced", store.Caller("next"), announced)
	testkit.Equal(t, "another command", store.Caller("finish"), sessions.Caller{})
	t.Setenv(sessions.Variable, "b")
	testkit.Equal(t, "another session", store.Caller("next"), sessions.Caller{Session: "b"})

	unlock, err := repo.LockRun(0)
	testkit.NoError(t, err)
	_, err = store.BeginShift(sessions.Shift{Session: "c"})
	testkit.NoError(t, err)
	testkit.Equal(t, "in a run", store.Caller("next"), sessions.Caller{Session: "c"})
	unlock()
	testkit.Equal(t, "after a killed run", store.Caller("next"), sessions.Caller{Session: "b"})
}

func TestAResumePointHoldsForOneStayInAPhase(t *testing.T) {
	t.Parallel()
	store, at := sessions.Of(testkit.NewRepo(t).Open()), sessions.Place{Story: "1", Phase: "green"}
	testkit.NoError(t, store.SaveResumePoint(sessions.ResumePoint{Place: at}))
	for place, want := range map[sessions.Place]bool{at: true, {Story: "1", Phase: "review"}: false, {Story: "1", Phase: "green", Rejections: 1}: false} {
		_, found := store.ResumePoint(place)
		testkit.Equal(t, fmt.Sprint(place), found, want)
	}
}
