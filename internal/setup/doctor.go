package setup

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/githooks"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Waits means that nothing is broken, but Fix may be still to do.
	Waits bool `json:"waits,omitempty"`
	// Ability is set where the check is about one of the proof's questions. Fix is then the step that would add it.
	*Ability
}

func failedCheck(name string, err error) Check {
	check := Check{Name: name, Detail: err.Error()}
	if refused := refusal.From(err); refused != nil {
		check.Fix = refused.Fix
	}
	return check
}

// Doctor examines the set-up. With fix it also mends what is ours to mend.
func Doctor(p *project.Project, fix bool) ([]Check, error) {
	var checks []Check
	for _, examine := range []func(*project.Project, bool) ([]Check, error){
		examineLocks, examinePolicy, examineProof, examineHooks, examineRefspecs, examineDepth, examineDamage, examineLedgers, examineTwins, examineNotes, examineCache,
	} {
		found, err := examine(p, fix)
		if err != nil {
			return nil, err
		}
		checks = append(checks, found...)
	}
	return checks, nil
}

// BeforeInit reports whether a work tree has neither a policy nor a story. That is no fault: check and the agent hook need neither.
func BeforeInit(p *project.Project) bool {
	if _, _, err := policy.OnDisk(p.Repo); p.Repo.Root == "" || !refusal.HasCode(err, policy.CodeNotInitialized) {
		return false
	}
	ledgers, err := p.Repo.Refs(story.RefPrefix)
	return err == nil && len(ledgers) == 0
}

func examineLocks(p *project.Project, fix bool) ([]Check, error) {
	unlock, err := p.Repo.Lock(project.LockPatience)
	if err != nil {
		return nil, err
	}
	defer unlock()
	ours, err := journal.LeftoverLocks(p.Repo)
	if err != nil {
		return nil, err
	}
	all, err := p.Repo.LockFiles()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, lock := range all {
		check := Check{Name: "locks", Detail: lock.Path + " was left by git pf", Fix: doctorFix}
		if !slices.Contains(ours, lock) {
			check.Detail, check.Fix = lock.Path+" is not git pf's", "delete it, once no git is running"
		} else if fix {
			if err := os.Remove(lock.Path); err != nil {
				return nil, err
			}
			check = Check{Name: "locks", OK: true, Detail: "removed " + lock.Path}
		}
		checks = append(checks, check)
	}
	if fix || len(all) == 0 {
		p.Repo.Interruptions(true)
		if err := journal.CompletePending(p.Repo, p.Observer.Warn); err != nil {
			checks = append(checks, failedCheck("journal", err))
		}
	}
	return checks, nil
}

func examinePolicy(p *project.Project, _ bool) ([]Check, error) {
	if p.Repo.Root == "" {
		return nil, nil
	} else if BeforeInit(p) {
		return examineWithoutPolicy(p), nil
	}
	config, warnings, err := policy.OnDisk(p.Repo)
	_, workflowErr := policy.WorkflowsOnDisk(p.Repo)
	if err = errors.Join(err, workflowErr, config.Allows(p.Version)); err != nil {
		return []Check{failedCheck("policy", err)}, nil
	}
	for _, warning := range warnings {
		p.Observer.Warn("%s", warning)
	}
	tests := Check{Name: "tests", OK: true, Detail: "none: every gate waives them"}
	var commands []string
	for _, suite := range config.Test.AllSuites() {
		commands = append(commands, suite.Command)
	}
	if config.Test.IsAuto() {
		commands[0] += ": each package's own"
	}
	if len(commands) > 0 {
		tests.Detail = strings.Join(commands, "; ")
	} else if !config.Test.Waived() {
		tests = Check{Name: "tests", Detail: "no test command is set", Fix: `git pf init --test "COMMAND"`}
	}
	return []Check{{Name: "policy", OK: true, Detail: policy.ConfigPath}, tests}, nil
}

// examineWithoutPolicy shows the tests that check would find. examineProof reports a failure to look for them.
func examineWithoutPolicy(p *project.Project) []Check {
	tests := Check{Name: "tests", OK: true, Detail: "no test command was found", Fix: `git pf check --test "COMMAND"`, Waits: true}
	if suites, _, _ := suitesOnDisk(p.Repo); len(suites) > 0 {
		var commands []string
		for _, suite := range suites {
			commands = append(commands, suite.Command)
		}
		tests = Check{Name: "tests", OK: true, Detail: text.FirstFew(slices.Compact(commands), 3)}
	}
	return []Check{{Name: "policy", OK: true, Detail: "none is needed until you want stories, which git pf init sets up"}, tests}
}

func examineHooks(p *project.Project, fix bool) ([]Check, error) {
	site, err := githooks.SiteOf(p)
	if err != nil {
		return nil, err
	}
	reports := githooks.Inspect(site, githooks.Names(p))
	if !slices.ContainsFunc(reports, func(report githooks.Report) bool { return report.Active }) && BeforeInit(p) {
		return nil, nil
	}
	if fix && slices.ContainsFunc(reports, func(report githooks.Report) bool { return !report.Active }) {
		outcome, err := changeHooks(p, githooks.Install)
		if err != nil {
			return nil, err
		}
		for _, name := range outcome.Changed {
			p.Observer.Warn("%s is changed: commit it", name)
		}
		reports = githooks.Inspect(site, githooks.Names(p))
	}
	var checks []Check
	for _, report := range reports {
		detail := "runs nothing"
		if len(report.Runs) > 0 {
			detail = "runs " + strings.Join(report.Runs, ", then ")
		}
		if report.Problem != "" {
			detail += "; " + report.Problem
		}
		checks = append(checks, Check{Name: report.Hook, OK: report.Active, Detail: detail, Fix: report.Fix})
	}
	return checks, nil
}

// examineLedgers also finds what came in by a plain fetch, which holds no summary against its events.
func examineLedgers(p *project.Project, fix bool) ([]Check, error) {
	tips, err := p.Store.Tips(story.RefPrefix)
	if err != nil {
		return nil, err
	}
	var checks []Check
	var misleading []gitstate.OID
	readable := len(tips)
	for tip, store := range gitstate.ReadAhead(p.Store, tips) {
		state, err := story.LoadAt(store, project.LedgerName(tip.Ref), tip.ID)
		switch {
		case project.Unreadable(err):
			readable--
		case err != nil:
			return nil, err
		case p.IsDoubted(tip.ID) || p.SummaryHolds(state):
			continue
		case fix:
			checks = append(checks, Check{Name: "ledger", OK: true, Detail: "story " + state.ID + " is now read from its events"})
		default:
			checks = append(checks, Check{Name: "ledger", Detail: "the summary of story " + state.ID + " is not what its events say", Fix: doctorFix})
		}
		if fix && !p.IsDoubted(tip.ID) {
			misleading = append(misleading, tip.ID)
		}
	}
	if len(checks) == 0 {
		checks = append(checks, Check{Name: "ledger", OK: true, Detail: fmt.Sprintf("stories readable: %d", readable)})
	}
	if len(misleading) == 0 {
		return checks, nil
	}
	return checks, p.Locked(func() error { return p.Doubt(misleading) })
}
