package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/share"
	"gitpf/internal/trunk"
)

const doctorFix = "git pf doctor --fix"

// examineRefspecs finds the settings with which a plain fetch or push would overwrite or delete ledgers or notes.
func examineRefspecs(p *project.Project, fix bool) ([]Check, error) {
	settings, err := p.Repo.Settings()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for i, setting := range settings {
		if !strings.HasPrefix(setting.Key, "remote.") || !endangersLedgers(setting) || slices.Contains(settings[:i], setting) {
			continue
		}
		check := Check{Name: "refspecs", Detail: fmt.Sprintf("%s = %s can overwrite or delete events or notes", setting.Key, setting.Value), Fix: doctorFix}
		// One that covers more than our refs is the user's to rewrite.
		ours := strings.Contains(setting.Value, ":"+gitstate.LedgerPrefix) || strings.HasSuffix(setting.Value, ":"+gitstate.NotesRef)
		switch {
		// Removing fails for a setting in an included file.
		case setting.Scope != "local" || !ours || fix && p.Repo.RemoveSetting(setting) != nil:
			check.Fix = "narrow or remove that setting; git pf sync shares the ledger"
		case fix:
			check = Check{Name: "refspecs", OK: true, Detail: "removed " + setting.Key + " = " + setting.Value}
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func endangersLedgers(setting gitstate.Setting) bool {
	if strings.HasSuffix(setting.Key, ".mirror") {
		return setting.Enabled()
	}
	spec, forced := strings.CutPrefix(setting.Value, "+")
	source, destination, mapped := strings.Cut(spec, ":")
	fetches := strings.HasSuffix(setting.Key, ".fetch")
	if !fetches && !mapped {
		destination = source
	}
	prefix, _, glob := strings.Cut(destination, "*")
	reaches := func(ref string) bool { return destination == ref || glob && strings.HasPrefix(ref, prefix) }
	ledgers := strings.HasPrefix(destination, gitstate.LedgerPrefix) || reaches(gitstate.LedgerPrefix)
	// Even unforced, a fetch with --prune deletes the ledgers that were never pushed.
	return fetches && ledgers || forced && (fetches || strings.HasSuffix(setting.Key, ".push")) && (ledgers || reaches(gitstate.NotesRef))
}

func examineNotes(p *project.Project, fix bool) ([]Check, error) {
	if _, err := p.Repo.Notes(); gitstate.Refused(err) {
		return []Check{{Name: "notes", Detail: err.Error(), Fix: "git update-ref -d " + gitstate.NotesRef + ", then " + doctorFix}}, nil
	}
	var lost int
	err := p.Locked(func() (err error) {
		if lost, err = share.RestoreNotes(p, fix); err != nil || !fix {
			return err
		}
		return journal.MarkNotes(p.Repo)
	})
	switch {
	case err != nil:
		return []Check{failedCheck("notes", err)}, nil
	case lost == 0:
		return nil, nil
	case fix:
		return []Check{{Name: "notes", OK: true, Detail: fmt.Sprintf("written again from the ledger: %d", lost)}}, nil
	}
	return []Check{{Name: "notes", Detail: fmt.Sprintf("lost, though the ledger has their events: %d", lost), Fix: doctorFix}}, nil
}

// examineDepth finds a ledger that a shallow fetch cut short, which fetching again does not mend.
func examineDepth(p *project.Project, fix bool) ([]Check, error) {
	cut, err := shallowLedger(p)
	if err != nil || cut == "" {
		return nil, err
	}
	if !fix {
		return []Check{{Name: "ledger", Detail: cut + " is shallow: its first events were not fetched", Fix: doctorFix}}, nil
	}
	remote, err := trunk.Remote(p.Repo, "", policy.Local(p.Repo))
	if err == nil {
		err = p.Repo.FetchLedgers(remote, true)
	}
	if err != nil {
		return []Check{failedCheck("ledger", trunk.Unreachable(remote, err))}, nil
	}
	if cut, err = shallowLedger(p); cut != "" {
		return []Check{{Name: "ledger", Detail: fmt.Sprintf("%s is shallow, and %s lacks its first events", cut, remote), Fix: "git pf sync in a clone that has them, then " + doctorFix}}, err
	}
	return []Check{{Name: "ledger", OK: true, Detail: "fetched the events that a shallow fetch left out"}}, err
}

// shallowLedger names a ledger with an entry whose parent is not here, if there is one.
func shallowLedger(p *project.Project) (string, error) {
	if !p.Repo.IsShallow() {
		return "", nil
	}
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix)
	if at := slices.IndexFunc(refs, func(ref gitstate.Ref) bool { return isShallow(p, ref) }); at >= 0 {
		return project.LedgerName(refs[at].Name), nil
	}
	return "", err
}

func isShallow(p *project.Project, ledger gitstate.Ref) bool {
	if _, err := gitstate.History(p.Store, ledger.ID); !p.Repo.IsShallow() || !errors.Is(err, gitstate.ErrNotFound) {
		return false
	}
	entries, _ := p.Repo.Commits(ledger.ID) // Other damage is for examineDamage.
	for _, entry := range entries {
		for _, parent := range entry.Parents {
			if here, _ := p.Repo.Lookup(string(parent)); here == "" {
				return true
			}
		}
	}
	return false
}

func examineTwins(p *project.Project, _ bool) (checks []Check, err error) {
	twins, err := share.Twins(p)
	for _, clash := range twins {
		checks = append(checks, failedCheck("ids", clash))
	}
	return checks, err
}
