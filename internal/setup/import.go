package setup

import (
	"cmp"

	"gitpf/internal/imports"
	"gitpf/internal/policy"
	"gitpf/internal/project"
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
func Import(p *project.Project, dir string, dryRun bool) (Imported, error) {
	result := Imported{DryRun: dryRun, Settings: []ImportedSetting{}, Policy: []string{}}
	if p.Repo.Root == "" {
		return result, project.NoWorkTree()
	}
	sources, err := imports.Read(cmp.Or(dir, p.Repo.Root))
	if err != nil {
		return result, err
	}
	// A config that cannot be read stops the import before anything is written.
	if _, _, err = policy.OnDisk(p.Repo); err != nil && !refusal.HasCode(err, policy.CodeNotInitialized) {
		return result, err
	}
	result.NeedsInit = err != nil
	err = p.Locked(func() error {
		board, err := p.Board()
		if err != nil {
			return err
		}
		batch, err := imports.Draft(p.Store, board, sources, p.NewEvent(story.State{}, story.Imported, ""))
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
	return result, importPolicyToTheEnd(p, sources, &result)
}
