package ledger_test

import (
	"errors"
	"strings"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

type word struct {
	Format int    `json:"format"`
	Kind   string `json:"event"`
	Text   string `json:"text"`

	id gitstate.OID
}

var sentences = ledger.Definition[word, string]{
	Prefix: "refs/pf/sentences/",
	Name:   func(id string) string { return "sentence " + id },
	Format: 2,
	Knows:  func(kind string) bool { return kind == "word" || kind == "join" },
	Complete: func(w *word, entry gitstate.Entry) (int, error) {
		if w.id = entry.ID; strings.Contains(w.Text, " ") {
			return w.Format, errors.New("it is two words")
		}
		return w.Format, nil
	},
	Fold: func(_ string, _ gitstate.OID, words []word) (text string, _ error) {
		for _, w := range words {
			if w.Kind != "join" && (w.Kind != "word" || w.Text == "") {
				return "half a state", errors.New("it says nothing")
			}
			text += w.Text
		}
		return text, nil
	},
}

func newStore() gitstate.Store { return gitstate.NewMemoryStore("Test", "test@example.com") }

func say(store gitstate.Store, tip gitstate.OID, text string) (gitstate.OID, error) {
	entry, err := sentences.Draft(tip, word{Format: 2, Kind: "word", Text: text})
	if err != nil {
		return "", err
	}
	return sentences.Append(store, "a", entry)
}

func write(t *testing.T, store gitstate.Store, payload string, parents ...gitstate.OID) gitstate.OID {
	id, err := store.Write(gitstate.Entry{Message: "foreign\n", Payload: []byte(payload), Parents: parents})
	testkit.NoError(t, err)
	return id
}

func TestWhatIsAppendedIsFoldedInOrder(t *testing.T) {
	store := newStore()
	if _, err := sentences.Load(store, "a"); !errors.Is(err, gitstate.ErrNotFound) {
		t.Fatalf("a missing ledger gives %v", err)
	}
	first, err := say(store, "", "x")
	testkit.NoError(t, err)
	_, err = say(store, first, "y")
	testkit.NoError(t, err)
	for _, stale := range []gitstate.OID{"", first} {
		if _, err := say(store, stale, "z"); !errors.Is(err, gitstate.ErrRefMoved) {
			t.Errorf("appending after %q gives %v", stale, err)
		}
	}
	if got, err := sentences.Load(store, "a"); got != "xy" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := sentences.LoadAt(store, "a", first); got != "x" || err != nil {
		t.Errorf("at the first entry, got %q, %v", got, err)
	}
}

func TestTheStoredBytes(t *testing.T) {
	entry, err := sentences.Draft("", word{Format: 2, Kind: "word", Text: "x"})
	const want = "{\n  \"format\": 2,\n  \"event\": \"word\",\n  \"text\": \"x\"\n}\n"
	if string(entry.Payload) != want || entry.Parents != nil || err != nil {
		t.Errorf("got %q after %v, %v", entry.Payload, entry.Parents, err)
	}
}

func TestAJoinBringsInBothSidesOnce(t *testing.T) {
	store := newStore()
	root := write(t, store, `{"format":1,"event":"word","text":"x","unknown":true}`)
	ours := write(t, store, `{"format":2,"event":"word","text":"y"}`, root)
	theirs := write(t, store, `{"format":2,"event":"word","text":"z"}`, root)
	if got, err := sentences.LoadAt(store, "a", write(t, store, gitstate.JoinPayload, ours, theirs)); got != "xyz" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	const good, newer = `{"format":2,"event":"word","text":"x"}`, `{"format":3,"event":"word","text":"x"}`
	for code, ledgers := range map[string][][]string{
		ledger.CodeDamaged: {
			{""}, {"null"}, {"[]"}, {`{"format":"2"}`}, {`{"event":"dance"}`}, {`{"format":2}`},
			{`{"format":2,"event":"word","text":"x y"}`}, {good, `{"format":2,"event":"word"}`}, {"{", good},
		},
		// Repair cuts damage, so what a newer release wrote must be found wherever it is.
		ledger.CodeNewerFormat: {
			{newer}, {`{"format":3,"event":{}}`}, {`{"format":1,"event":"dance"}`}, {`{"format":2,"event":"dance","text":1}`},
			{newer, good}, {"{", newer}, {newer, "{"},
		},
	} {
		for _, payloads := range ledgers {
			store := newStore()
			tip := write(t, store, payloads[0])
			for _, payload := range payloads[1:] {
				tip = write(t, store, payload, tip)
			}
			got, err := sentences.LoadAt(store, "a", tip)
			if r := refusal.From(err); got != "" || r == nil || r.Code != code || r.Fix == "" || !strings.HasPrefix(r.Message, "sentence a ") {
				t.Errorf("%q: got %q, %v, want %s", payloads, got, err, code)
			}
		}
	}
}

// failing is a store that cannot read one entry.
type failing struct {
	gitstate.Store
	at  gitstate.OID
	err error
}

func (f failing) Read(id gitstate.OID) (gitstate.Entry, error) {
	if id == f.at {
		return gitstate.Entry{}, f.err
	}
	return f.Store.Read(id)
}

func TestAGapIsDamageButAFailingStoreIsNot(t *testing.T) {
	store := newStore()
	first, err := say(store, "", "x")
	testkit.NoError(t, err)
	_, err = say(store, first, "y")
	testkit.NoError(t, err)
	_, err = sentences.Load(failing{store, first, gitstate.ErrNotFound}, "a")
	if !refusal.HasCode(err, ledger.CodeDamaged) || errors.Is(err, gitstate.ErrNotFound) {
		t.Errorf("a gap gives %v", err)
	}
	broken := errors.New("git was killed")
	if _, err = sentences.Load(failing{store, first, broken}, "a"); !errors.Is(err, broken) || refusal.From(err) != nil {
		t.Errorf("a failing store gives %v", err)
	}
}

func TestDecodeReadsOneEntry(t *testing.T) {
	decode := func(payload string) (word, error) {
		return sentences.Decode("a", gitstate.Entry{ID: "1", Payload: []byte(payload)})
	}
	// Only a fold minds an unknown kind that has a known shape.
	if got, err := decode(`{"format":2,"event":"dance","text":"x"}`); got != (word{2, "dance", "x", "1"}) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := decode(`{"format":2,"event":"word","text":"x y"}`); got != (word{}) || !errors.Is(err, gitstate.ErrDamaged) {
		t.Errorf("a malformed event gives %+v, %v", got, err)
	}
	if _, err := decode(`{"format":3}`); !refusal.HasCode(err, ledger.CodeNewerFormat) {
		t.Errorf("a newer event gives %v", err)
	}
}
