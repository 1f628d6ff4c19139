package story_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func loadWith(t rapid.TB, store gitstate.Store, payload []byte, parents ...gitstate.OID) (story.State, error) {
	tip, err := store.Write(gitstate.Entry{Message: "foreign\n", Payload: payload, Parents: parents})
	testkit.NoError(t, err)
	return story.LoadAt(store, id, tip)
}

func TestUnreadableEventsAreRefused(t *testing.T) {
	store := newStore()
	started := record(t, store, story.State{ID: id}, startEvent("Retry"))
	for code, payloads := range map[string][]string{
		ledger.CodeNewerFormat: {`{"format":99}`, `{"format":99,"event":{"of":"another shape"}}`, `{"format":1,"event":"dance"}`, `{"format":2,"event":"dance","text":1}`},
		ledger.CodeDamaged: {
			"", "null", "[]", `{"format":1`, `{"format":"1"}`, `{"event":"pause"}`, strings.Repeat("[", 100_000),
			`{"format":1,"event":"start"}`, `{"format":1,"event":"finish"}`,
			`{"format":1,"event":"verdict","verdict":"approved","to":"finish"}`, `{"format":1,"event":"reopen","to":"nowhere"}`,
			`{"format":1,"event":"assessment","to":"finish"}`, `{"format":1,"event":"pause","content":{"commit":"HEAD"}}`,
		},
	} {
		for _, payload := range payloads {
			_, err := loadWith(t, store, []byte(payload), started.Tip)
			if refused := refusal.From(err); refused == nil || refused.Code != code || refused.Kind != refusal.Unchecked || refused.Fix == "" {
				t.Errorf("%.70s: got %v, want %s with a fix", payload, err, code)
			}
		}
	}
}

func TestAMangledEventIsRefusedOrUsable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := newStore()
		entry, err := store.Read(rapid.SampledFrom(drawHistory(t, store)).Draw(t, "state").Tip)
		testkit.NoError(t, err)
		var fields map[string]json.RawMessage
		testkit.NoError(t, json.Unmarshal(entry.Payload, &fields))
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			for _, value := range []string{"null", "{}", "[]", `""`, `"finish"`, "7"} {
				mangled := maps.Clone(fields)
				mangled[key] = json.RawMessage(value)
				payload, err := json.Marshal(mangled)
				testkit.NoError(t, err)
				state, err := loadWith(t, store, payload, entry.Parents...)
				if refusal.HasCode(err, ledger.CodeDamaged, ledger.CodeNewerFormat) {
					continue
				}
				testkit.NoError(t, err)
				shown := story.NoteText(state.Last()) + story.LandingMessage(state, "merge", false).String()
				if summary := state.Summary(); !slices.Contains(summary.Phases, summary.Phase) || len(state.Stays()) == 0 {
					t.Fatalf("with %s as %s, the story is in no phase:\n%s", value, key, shown)
				}
			}
		}
	})
}

func TestCheckID(t *testing.T) {
	for valid, ids := range map[bool][]string{
		true:  {"5-2", "04-01", "02.1-03", "PROJ-123", "été", strings.Repeat("a", 64)},
		false: {"", "a b", "a/b", "-a", ".a", "a.", "a..b", "a.lock", "HEAD", "a;b", "a)", strings.Repeat("a", 65)},
	} {
		for _, candidate := range ids {
			if err := story.CheckID(candidate); (err == nil) != valid {
				t.Errorf("%q: got %v, want valid to be %t", candidate, err, valid)
			}
		}
	}
}
