package flow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/refusal"
)

func (p *Project) requireSettingsHome() error {
	if p.Repo.Root == "" {
		return refusal.New("NO_WORK_TREE", "%s belongs to a work tree, and there is none here", grants.SettingsPath).WithFix("run it in a checkout")
	}
	return nil
}

// ImportGrants takes in the grants of Claude Code's local settings.
func (p *Project) ImportGrants(session string) (done grants.Imports, err error) {
	if err := p.requireSettingsHome(); err != nil {
		return done, err
	}
	settings, err := grants.ReadSettings(p.Repo.Root)
	if err != nil {
		return done, err
	}
	err = p.decideGrants(func(ledger *grants.Ledger) (err error) {
		done, err = ledger.Import(settings, session)
		return err
	})
	return done, err
}

// ExportGrants writes the always grants as a host's own rules.
func (p *Project) ExportGrants(host string) (done grants.Exports, err error) {
	if host != "claude" {
		return done, refusal.New("UNSUPPORTED_HOST", "no rule format is supported for %.40q, only for claude", host).
			WithFix("git pf agent install --host HOST, whose hook reads the grants themselves")
	}
	if err := p.requireSettingsHome(); err != nil {
		return done, err
	}
	standing, err := p.Standing()
	if err != nil {
		return done, err
	}
	live, err := p.Grants()
	if err != nil {
		return done, err
	}
	done, err = grants.Export(p.Repo.Root, live, standing.Deny)
	for _, rule := range done.Exported {
		err = cmp.Or(err, gitstate.WriteLocal(filepath.Join(p.exportedPath(rule), digest(p.Repo.Root)), []byte(p.Repo.Root)))
	}
	return done, err
}

// exportedPath names the folder that lists the work trees to which a rule was exported. A rule that a person wrote has none.
func (p *Project) exportedPath(rule string) string { return p.Repo.LocalPath("exported", digest(rule)) }

// EndGrant revokes a grant, and takes back the rule that was exported for it unless another grant gives the same.
func (p *Project) EndGrant(id string) (grants.Grant, error) {
	ended, err := p.RevokeGrant(id)
	rule := ended.HostRule()
	if err != nil || rule == "" {
		return ended, err
	}
	live, err := p.Grants()
	if err != nil || slices.ContainsFunc(live, func(g grants.Grant) bool { return g.Status == grants.Granted && g.HostRule() == rule }) {
		return ended, err
	}
	marks, _ := os.ReadDir(p.exportedPath(rule))
	for _, mark := range marks {
		root, err := os.ReadFile(filepath.Join(p.exportedPath(rule), mark.Name()))
		if err == nil {
			err = grants.Unexport(string(root), rule)
		}
		if err != nil {
			return ended, refusal.CannotCheck("RULE_STAYS", "the grant is revoked, but its exported rule stays: %v", err).
				WithFix("remove %s from %s", rule, filepath.Join(string(root), grants.SettingsPath))
		}
	}
	return ended, os.RemoveAll(p.exportedPath(rule))
}
