package gitstate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

func TestEachVersionOfThePackedRefsHasOneStamp(t *testing.T) {
	t.Parallel()
	repo := testkit.NewRepo(t).Open()
	path := filepath.Join(repo.CommonDir, "packed-refs")
	stamp := func(letter string, at time.Time) string {
		testkit.NoError(t, os.WriteFile(path, []byte(strings.Repeat(letter, 1<<20)), 0o666))
		testkit.NoError(t, os.Chtimes(path, at, at))
		files, _ := repo.RefFiles("refs/pf/")
		return files.Packed
	}
	unsettled, old := time.Now().Add(time.Hour), time.Now().Add(-time.Hour)
	if stamp("a", unsettled) == stamp("b", unsettled) {
		t.Error("two versions within one tick of the clock have one stamp")
	}
	read := stamp("a", old)
	if remembered := stamp("a", old); read == "" || remembered != read {
		t.Errorf("the stamp was %q, and is then %q", read, remembered)
	}
	if stamp("b", old.Add(time.Minute)) == read {
		t.Error("a later version has the remembered stamp")
	}
}
