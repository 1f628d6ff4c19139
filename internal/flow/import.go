package flow

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/imports"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Imported says what an import did, or would do.
type Imported struct {
	DryRun bool `json:"dry_run"`
	imports.Report
	// Settings are the config's new keys, and Policy the new files beside it.
	Settings []ImportedSetting `json:"settings"`
	Policy   []string          `json:"policy"`
	// NeedsInit means that the project had not been set up.
	NeedsInit bool `json:"needs_init"`
}

// Import brings the plans of other tools into the ledger, from dir or else the work tree's root.
func (p *Project) Import(dir string, dryRun bool) (Imported, error) {
	result := Imported{DryRun: dryRun, Settings: []ImportedSetting{}, Policy: []string{}}
	if p.Repo.Root == "" {
		return result, NoWorkTree()
	}
	sources, err := imports.Read(cmp.Or(dir, p.Repo.Root))
	if err != nil {
		return result, err
	}
	// A config that cannot be read stops the import before anything is written.
	if _, _, err = p.workingConfig(); err != nil && !refusal.HasCode(err, codeNotInitialized) {
		return result, err
	}
	result.NeedsInit = err != nil
	err = p.locked(func() error {
		board, err := p.Board()
		if err = cmp.Or(err, p.requireReadableOriginals()); err != nil {
			return err
		}
		batch, err := imports.Draft(p.store, board, sources, p.newEvent(story.State{}, story.Imported, ""))
		if result.Report = batch.Report; err != nil || dryRun {
			return err
		}
		if err := p.Repo.AppendAll(batch.Additions, "import"); err != nil {
			return err
		}
		return p.Repo.PackRefsIfPiledUp(story.RefPrefix)
	})
	if err != nil {
		return result, err
	}
	return result, p.importPolicyToTheEnd(sources, &result)
}

// Originals lists every version of the files that were imported, oldest first.
func (p *Project) Originals() ([]imports.Original, error) {
	if err := p.requireReadableOriginals(); err != nil {
		return nil, err
	}
	kept, _, err := imports.Originals(p.store)
	return kept, err
}

func (p *Project) requireReadableOriginals() error {
	tip, err := p.store.Tip(imports.OriginalsRef)
	if errors.Is(err, gitstate.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return imports.Readable(p.store, tip.ID)
}

// Original returns the newest version of an imported file, or the one whose digest begins with name.
func (p *Project) Original(name string) (imports.Original, []byte, error) {
	const shortestDigest = 7
	kept, err := p.Originals()
	if err != nil {
		return imports.Original{}, nil, err
	}
	for _, original := range slices.Backward(kept) {
		if original.Path == path.Clean(filepath.ToSlash(name)) || len(name) >= shortestDigest && strings.HasPrefix(original.Digest, name) {
			data, err := p.Repo.Blob(original.Object, peers.MaxFile)
			return original, data, err
		}
	}
	return imports.Original{}, nil, refusal.New("UNKNOWN_ORIGINAL", "no file %.200q was imported", name).WithFix("git pf import show")
}
