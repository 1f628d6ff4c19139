package sessions

import (
	"encoding/json"
	"errors"
	"os"
	"path"

	"gitpf/gitstate"
)

// A sandbox may keep the git directory read-only, and have a temporary folder of its own. The work tree
// is the one place that it surely shares with a hook, so an outcome waits there, in a folder that ignores itself.
const (
	dropFolder = ".pf/.cache"
	dropFile   = dropFolder + "/outcome.json"
	dropIgnore = dropFolder + "/.gitignore"
	maxOutcome = 1 << 20
)

// Outcome is how git pf check ended on one change.
type Outcome struct {
	BaseTree gitstate.OID `json:"base_tree"`
	Tree     gitstate.OID `json:"tree"`
	// Unchecked says why the tests gave no answer.
	Unchecked string   `json:"unchecked,omitempty"`
	Blocking  []string `json:"blocking,omitempty"`
	// Failing is the part of Blocking that says a test or a check fails.
	Failing []string `json:"failing,omitempty"`
	Waivers []string `json:"waivers,omitempty"`
}

func (s Store) outcomePath(baseTree gitstate.OID) string {
	return s.repo.WorktreePath("outcomes", fileName(string(baseTree)))
}

// SaveOutcome leaves an outcome for the stop hook, in place of the last on that base.
func (s Store) SaveOutcome(outcome Outcome) error {
	if write(s.outcomePath(outcome.BaseTree), outcome) == nil {
		return nil
	}
	root, err := os.OpenRoot(s.repo.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	data, err := json.Marshal(outcome)
	return errors.Join(err, root.MkdirAll(dropFolder, 0o777), root.WriteFile(dropIgnore, []byte("*\n"), 0o666), root.WriteFile(dropFile, data, 0o666))
}

// Outcome returns how the check ended on exactly this change.
func (s Store) Outcome(baseTree, tree gitstate.OID) (Outcome, bool) {
	outcome, found := read[Outcome](s.outcomePath(baseTree))
	return outcome, found && outcome.BaseTree == baseTree && outcome.Tree == tree
}

// CollectOutcome clears the work tree of an outcome that waits there, and moves it to the git directory if it can.
func (s Store) CollectOutcome() {
	// No link may lead a hook, which runs outside the sandbox, out of the work tree.
	root, err := os.OpenRoot(s.repo.Root)
	if err != nil {
		return
	}
	defer root.Close()
	if info, err := root.Lstat(dropFile); err != nil || !info.Mode().IsRegular() || info.Size() > maxOutcome {
		return
	}
	var outcome Outcome
	if data, err := root.ReadFile(dropFile); err == nil && json.Unmarshal(data, &outcome) == nil {
		_ = write(s.outcomePath(outcome.BaseTree), outcome) // Without it, the check is asked for again.
	}
	for _, name := range []string{dropFile, dropIgnore, dropFolder, path.Dir(dropFolder)} {
		_ = root.Remove(name) // A folder that holds more stays.
	}
}
