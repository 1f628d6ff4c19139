package report

import (
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
)

// QuoteProof gives the expectations of a story's last proof their lines, which the ledger does not hold.
func QuoteProof(repo *gitstate.Repo, state story.State) {
	if last, found := state.LastReport(); found {
		inspect.Quote(repo, last.Evidence.Report.Proof)
	}
}

// Proof is what the tests have shown of the change, or nil.
func (c Change) Proof() *story.Tested {
	if c.Verify == nil {
		return nil
	}
	return c.Verify.Proof
}

// markUnrun marks the added lines that no test ran. proved is the tree that was run:
// in a file that differs from that, the numbers would point at other lines.
func markUnrun(repo *gitstate.Repo, file *File, shown gitstate.File, tested *story.Tested, proved gitstate.OID) error {
	if tested == nil || !proved.Valid() {
		return nil
	}
	var stretches []story.Stretch
	for _, stretch := range tested.Unrun {
		if stretch.Path == shown.Path {
			stretches = append(stretches, stretch)
		}
	}
	if len(stretches) == 0 {
		return nil
	}
	if id, err := repo.Lookup(gitstate.FileName(proved, shown.Path)); id != shown.ID {
		return err
	}
	for i, line := range file.Lines {
		for _, stretch := range stretches {
			if line.Old == 0 && stretch.First <= line.New && line.New <= stretch.Last {
				file.Lines[i].Unrun, file.Unrun = true, true
			}
		}
	}
	return nil
}
