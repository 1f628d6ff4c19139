package grants

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

func requireSettingsHome(p *project.Project) error {
	if p.Repo.Root == "" {
		return refusal.New("NO_WORK_TREE", "%s belongs to a work tree, and there is none here", SettingsPath).WithFix("run it in a checkout")
	}
	return nil
}

// ImportFromHost takes in the grants of Claude Code's local settings.
func ImportFromHost(p *project.Project, session string) (done Imports, err error) {
	if err := requireSettingsHome(p); err != nil {
		return done, err
	}
	settings, err := ReadSettings(p.Repo.Root)
	if err != nil {
		return done, err
	}
	err = decideGrants(p, func(ledger *Ledger) (err error) {
		done, err = ledger.Import(settings, session)
		return err
	})
	return done, err
}

// ExportToHost writes the always grants as a host's own rules.
func ExportToHost(p *project.Project, host string) (done Exports, err error) {
	if host != "claude" {
		return done, refusal.New("UNSUPPORTED_HOST", "no rule format is supported for %.40q, only for claude", host).
			WithFix("git pf agent install --host HOST, whose hook reads the grants themselves")
	}
	if err := requireSettingsHome(p); err != nil {
		return done, err
	}
	standing, err := StandingOf(p)
	if err != nil {
		return done, err
	}
	live, err := Live(p)
	if err != nil {
		return done, err
	}
	done, err = Export(p.Repo.Root, live, standing.Deny)
	for _, rule := range done.Exported {
		err = cmp.Or(err, gitstate.WriteLocal(filepath.Join(exportedPath(p, rule), journal.Digest(p.Repo.Root)), []byte(p.Repo.Root)))
	}
	return done, err
}

// exportedPath names the folder that lists the work trees to which a rule was exported. A rule that a person wrote has none.
func exportedPath(p *project.Project, rule string) string {
	return p.Repo.LocalPath("exported", journal.Digest(rule))
}

// EndGrant revokes a grant, and takes back the rule that was exported for it unless another grant gives the same.
func EndGrant(p *project.Project, id string) (Grant, error) {
	ended, err := Revoke(p, id)
	rule := ended.HostRule()
	if err != nil || rule == "" {
		return ended, err
	}
	live, err := Live(p)
	if err != nil || slices.ContainsFunc(live, func(g Grant) bool { return g.Status == Granted && g.HostRule() == rule }) {
		return ended, err
	}
	marks, _ := os.ReadDir(exportedPath(p, rule))
	for _, mark := range marks {
		root, err := os.ReadFile(filepath.Join(exportedPath(p, rule), mark.Name()))
		if err == nil {
			err = Unexport(string(root), rule)
		}
		if err != nil {
			return ended, refusal.CannotCheck("RULE_STAYS", "the grant is revoked, but its exported rule stays: %v", err).
				WithFix("remove %s from %s", rule, filepath.Join(string(root), SettingsPath))
		}
	}
	return ended, os.RemoveAll(exportedPath(p, rule))
}
