package gitstate_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

const ref = "refs/pf/stories/5-2"

// onEveryStore is the conformance suite's runner. Each call of open gives one more
// writer's handle on the same empty store.
func onEveryStore(t *testing.T, check func(t *testing.T, open func() gitstate.Store)) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run("disk "+format, func(t *testing.T) {
			t.Parallel()
			repo := testkit.NewRepo(t, "--object-format="+format)
			check(t, func() gitstate.Store { return repo.Open().Ledgers() })
			repo.Git("fsck", "--strict")
		})
	}
	t.Run("memory", func(t *testing.T) {
		store := gitstate.NewMemoryStore("Test", "test@example.com")
		check(t, func() gitstate.Store { return store })
	})
}

func write(t *testing.T, store gitstate.Store, text string, parents ...gitstate.OID) gitstate.OID {
	t.Helper()
	id, err := store.Write(gitstate.Entry{Message: text + "\n", Payload: []byte(text), Parents: parents})
	testkit.NoError(t, err)
	return id
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func TestStoreKeepsAnEntryExactly(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		store := open()
		parent := write(t, store, "first")
		for _, payload := range []string{"", "{}\n", "a\r\nb\x00\xff", strings.Repeat("long ", 50_000)} {
			want := gitstate.Entry{Parents: []gitstate.OID{parent}, Message: "été\n\n# kept  \n---\nPf-Story: 5-2\n", Payload: []byte(payload)}
			id, err := store.Write(want)
			testkit.NoError(t, err)
			want.ID, want.Author = id, testkit.Author
			if got, err := store.Read(id); err != nil || !id.Valid() || !reflect.DeepEqual(got, want) {
				t.Errorf("read %.80q, %v; want %.80q", got, err, want)
			}
		}
	})
}

func TestStoreMovesARefOnlyFromWhereItIs(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		store := open()
		first := write(t, store, "first")
		second := write(t, store, "second", first)
		_, err := store.Tip(ref)
		wantError(t, err, gitstate.ErrNotFound)
		wantError(t, store.Move(ref, first, second), gitstate.ErrRefMoved)
		testkit.NoError(t, store.Move(ref, "", first))
		wantError(t, store.Move(ref, "", second), gitstate.ErrRefMoved)
		testkit.NoError(t, open().Move(ref, first, second))
		wantError(t, store.Move(ref, first, first), gitstate.ErrRefMoved)
		if tip, err := store.Tip(ref); err != nil || tip != (gitstate.Tip{Ref: ref, ID: second, Message: "second\n"}) {
			t.Errorf("the tip is %+v, %v; want the second entry", tip, err)
		}
		if store.Move("refs/pf/stories/a..b", "", first) == nil {
			t.Error("an invalid ref was created")
		}
	})
}

func TestStoreListsTipsUnderAPrefixByName(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		store := open()
		var tips []gitstate.Tip
		for _, name := range []string{"stories/b", "stories/a", "stories-old/c"} {
			text := name + "\n\nPf-Story: x"
			tip := gitstate.Tip{Ref: "refs/pf/" + name, ID: write(t, store, text), Message: text + "\n"}
			testkit.NoError(t, store.Move(tip.Ref, "", tip.ID))
			tips = append(tips, tip)
		}
		for prefix, want := range map[string][]gitstate.Tip{"refs/pf/stories/": {tips[1], tips[0]}, "refs/pf/none/": nil} {
			if got, err := store.Tips(prefix); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s holds %q, %v; want %q", prefix, got, err, want)
			}
		}
	})
}

func TestStoreRefusesWhatIsMissingOrTooLarge(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		store := open()
		missing := gitstate.OID(strings.Repeat("1", len(write(t, store, "sample"))))
		_, err := store.Read(missing)
		wantError(t, err, gitstate.ErrNotFound)
		_, err = gitstate.History(store, missing)
		wantError(t, err, gitstate.ErrDamaged)
		_, err = store.Write(gitstate.Entry{Message: "big\n", Payload: make([]byte, gitstate.MaxPayload+1)})
		wantError(t, err, gitstate.ErrTooLarge)
	})
}

func TestHistoryGivesEachEntryOnceAfterItsParents(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		store := open()
		root := write(t, store, "root")
		right, left := write(t, store, "right", root), write(t, store, "left", root)
		history, err := gitstate.History(store, write(t, store, "join", left, right))
		testkit.NoError(t, err)
		var got []string
		for _, entry := range history {
			got = append(got, string(entry.Payload))
		}
		if want := []string{"root", "left", "right", "join"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOneOfManyRacingWritersMovesTheRef(t *testing.T) {
	onEveryStore(t, func(t *testing.T, open func() gitstate.Store) {
		root := write(t, open(), "root")
		testkit.NoError(t, open().Move(ref, "", root))
		won := make(chan gitstate.OID, 6)
		start := make(chan struct{})
		var writers sync.WaitGroup
		for i := range cap(won) {
			store := open()
			id := write(t, store, fmt.Sprint("writer ", i), root)
			writers.Go(func() {
				if <-start; store.Move(ref, root, id) == nil {
					won <- id
				}
			})
		}
		close(start)
		writers.Wait()
		if tip, err := open().Tip(ref); err != nil || len(won) != 1 || <-won != tip.ID {
			t.Errorf("the tip %s (%v) is not that of a single winner", tip.ID, err)
		}
	})
}

func TestWritingALedgerLeavesTheUsersWorkAlone(t *testing.T) {
	repo := testkit.NewRepo(t)
	head := repo.Commit("a.txt", "one\n")
	repo.Write("a.txt", "staged\n")
	repo.Git("add", "a.txt")
	store := repo.Open().Ledgers()
	testkit.NoError(t, store.Move(ref, "", write(t, store, "event")))
	if status := repo.Git("status", "--porcelain"); status != "M  a.txt" || repo.ID("HEAD") != head {
		t.Errorf("the status is %q, at %s", status, repo.ID("HEAD"))
	}
	if files := repo.Git("ls-tree", "--name-only", ref); files != "event.json" {
		t.Errorf("the ledger holds %q", files)
	}
	if repo.ID(ref+"@{0}") != repo.ID(ref) {
		t.Error("the move is not in the reflog")
	}
}
