// Package setup puts git pf into a repository and takes it out again: init, doctor, repair, imported policy.
package setup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/commitlint"
	"gitpf/internal/forge"
	"gitpf/internal/githooks"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
	"gitpf/internal/trunk"
	"gitpf/internal/workspace"
)

// InitRequest holds the choices that init leaves to the user. Empty ones are detected or kept.
type InitRequest struct {
	TestCommand string
	Strategy    string
	NoHooks     bool
}

// Setup says what Init or Uninstall did.
type Setup struct {
	Config policy.Config
	// AddedServer means that the server's command was detected just now.
	AddedServer bool
	// TestsBecause is the evidence for a test command that was detected.
	TestsBecause string
	// AddedChecks means that the policy's checks were detected just now.
	AddedChecks bool
	// Suggested are local checks, for a policy that has none.
	Suggested []testrun.Check
	Hooks     *githooks.Outcome
	Committed []string
	// During is the active story, if the policy was committed as a part of it.
	During *story.State
}

// Init writes the policy, installs the hooks, and commits only the files that it wrote.
func Init(p *project.Project, request InitRequest) (Setup, error) {
	var setup Setup
	if p.Repo.Root == "" {
		return changeServerHooks(p, githooks.Install)
	}
	head, err := p.Branch()
	if err != nil {
		return setup, err
	}
	if _, err := p.Repo.Identity(); err != nil {
		return setup, err
	}
	before, err := p.Repo.Status()
	if err != nil {
		return setup, err
	}
	if err := writeConfig(p, request, head, &setup); err != nil {
		return setup, err
	}
	var changed []string
	if !request.NoHooks {
		outcome, err := changeHooks(p, githooks.Install)
		if err != nil {
			return setup, err
		}
		setup.Hooks, changed = &outcome, withoutUsersEdits(p, outcome.Changed, before)
	}
	after, err := p.Repo.Status()
	if err != nil {
		return setup, err
	}
	if committed, err := p.Repo.Lookup("HEAD:" + policy.ConfigPath); err != nil {
		return setup, err
	} else if committed == "" || slices.Contains(after.Modified, policy.ConfigPath) {
		changed = append(changed, policy.ConfigPath)
		if summary, inStory, _ := p.Active(); inStory {
			if state, err := story.Load(p.Store, summary.Story); err == nil {
				setup.During = &state
			}
		}
	}
	setup.Committed = changed
	return setup, commitOwnFiles(p, setup.Config, "set up git pf", changed)
}

func writeConfig(p *project.Project, request InitRequest, head gitstate.Head, setup *Setup) error {
	path := filepath.Join(p.Repo.Root, policy.ConfigPath)
	old, err := text.ReadFile(path, policy.MaxFile)
	absent := errors.Is(err, fs.ErrNotExist)
	if absent {
		// A policy that is committed stands, whatever has become of its file.
		old, err = p.Repo.Blob(gitstate.FileName(head.Commit, policy.ConfigPath), policy.MaxBlob)
	}
	if err != nil && !errors.Is(err, gitstate.ErrNotFound) {
		return err
	}
	data, err := draftConfig(p, old, request, head, setup)
	if err != nil {
		return err
	}
	data, setup.AddedServer = policy.WithServer(data, testrun.DetectServer(p.Repo.Root))
	config, warnings, err := policy.ParseConfig(data)
	for _, warning := range warnings {
		p.Observer.Warn("%s", warning)
	}
	if setup.Config = config; err != nil || !absent && bytes.Equal(data, old) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return gitstate.ReplaceFile(path, data, 0o666)
}

// draftConfig returns the config that init would write. old is nil where there is none.
func draftConfig(p *project.Project, old []byte, request InitRequest, head gitstate.Head, setup *Setup) ([]byte, error) {
	current, _, err := policy.ParseConfig(old)
	if err != nil {
		return nil, err
	}
	settings := policy.Settings{TestCommand: request.TestCommand, Strategy: request.Strategy}
	if settings.TestCommand == "" && len(current.Test.AllSuites()) == 0 && !current.Test.Waived() {
		detected, err := workspace.Detect(p.Repo, filesOf(p, head)...)
		if err != nil {
			return nil, err
		}
		settings.TestCommand, settings.TestReport, setup.TestsBecause = detected.Command, detected.Report, detected.Because
	}

	if old != nil {
		data, err := policy.UpdateConfig(old, settings)
		if err != nil {
			return nil, err
		}
		return withOwnChecks(p, data, setup)
	}
	if settings.Target, err = trunk.Guess(p.Repo, head.Branch); err != nil {
		return nil, err
	}
	if prefix, found := commitlint.Prefix(p.Repo.Root); found {
		settings.CommitScope, settings.CommitPrefix = project.ScopeFree, prefix
	}
	settings.OnForge = isOnKnownHost(p)
	return withOwnChecks(p, policy.NewConfig(settings), setup)
}

// isOnKnownHost goes by the remote's address alone, and asks nobody.
func isOnKnownHost(p *project.Project) bool {
	remote, err := trunk.Remote(p.Repo, "", policy.Config{})
	if err != nil {
		return false
	}
	url, err := p.Repo.RemoteURL(remote)
	return err == nil && forge.Known(context.Background(), url)
}

// filesOf gives the tree of the work tree. Where no cache can be written, what is committed will do.
func filesOf(p *project.Project, head gitstate.Head) []gitstate.OID {
	if tree, err := checkout.Snapshot(p.Repo); err == nil {
		return []gitstate.OID{tree}
	} else if head.Commit != "" {
		return []gitstate.OID{head.Commit}
	}
	return nil
}

// withOwnChecks adds the project's lint, types and build to a config that says nothing of checks.
func withOwnChecks(p *project.Project, data []byte, setup *Setup) ([]byte, error) {
	config, _, err := policy.ParseConfig(data)
	if !slices.ContainsFunc(config.Checks, func(check policy.Check) bool { return check.Local }) {
		setup.Suggested = testrun.SuggestLocalChecks(p.Repo.Root)
	}
	if err != nil || policy.NamesChecks(data) {
		return data, err
	}
	// Also those that the test script runs today, since a change may take them out of it.
	var tree gitstate.OID
	if config.Test.IsAuto() {
		if tree, err = checkout.Snapshot(p.Repo); err != nil {
			return nil, err
		}
	}
	checks, err := workspace.DetectChecks(p.Repo, config.Test, tree)
	if len(checks) == 0 {
		return data, err
	}
	if data, setup.AddedChecks = policy.WithChecks(data, checks); setup.AddedChecks {
		return data, nil
	}
	for _, check := range checks {
		p.Observer.Warn("the check %s (%s) cannot be added to a file laid out like %s. Fix: add it under checks in an editor", check.Name, check.Command, policy.ConfigPath)
	}
	return data, nil
}

// Uninstall takes the hooks out again. The ledger and the policy stay.
func Uninstall(p *project.Project) (Setup, error) {
	var setup Setup
	if p.Repo.Root == "" {
		return changeServerHooks(p, githooks.Uninstall)
	}
	before, err := p.Repo.Status()
	if err != nil {
		return setup, err
	}
	outcome, err := changeHooks(p, githooks.Uninstall)
	if err != nil {
		return setup, err
	}
	// A missing or broken policy must not keep anybody from leaving.
	setup.Config, _, _ = policy.OnDisk(p.Repo)
	setup.Hooks, setup.Committed = &outcome, withoutUsersEdits(p, outcome.Changed, before)
	if summary, inStory, _ := p.Active(); inStory && len(setup.Committed) > 0 && summary.Branch != summary.Target {
		p.Observer.Warn("this commit is a part of story %s, and %s keeps its hooks. Fix: git switch %[2]s, then git pf uninstall", summary.Story, summary.Target)
	}
	return setup, commitOwnFiles(p, setup.Config, "remove the hooks of git pf", setup.Committed)
}

// changeServerHooks is all that Init and Uninstall do in a bare repository.
func changeServerHooks(p *project.Project, change func(githooks.Site, []string) (githooks.Outcome, error)) (Setup, error) {
	outcome, err := changeHooks(p, change)
	return Setup{Hooks: &outcome}, err
}

func changeHooks(p *project.Project, change func(githooks.Site, []string) (githooks.Outcome, error)) (githooks.Outcome, error) {
	site, err := githooks.SiteOf(p)
	if err != nil {
		return githooks.Outcome{}, err
	}
	for _, folder := range githooks.Folders(site) {
		if err := p.Repo.Widen(folder, false); err != nil {
			return githooks.Outcome{}, err
		}
	}
	outcome, err := change(site, githooks.Names(p))
	for _, warning := range outcome.Warnings {
		p.Observer.Warn("%s", warning)
	}
	return outcome, err
}

// withoutUsersEdits leaves out the files that held uncommitted work before we touched them.
func withoutUsersEdits(p *project.Project, changed []string, before gitstate.Status) []string {
	return slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		edited := slices.Contains(before.Modified, name) || slices.Contains(before.Untracked, name)
		if edited {
			p.Observer.Warn("%s is changed but not committed, since it holds uncommitted work of yours", name)
		}
		return edited
	})
}

func commitOwnFiles(p *project.Project, config policy.Config, description string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	// In a sparse checkout git adds nothing outside its folders.
	if err := p.Repo.Widen(policyFolder, false); err != nil {
		return err
	}
	subject := project.OwnSubject(config, "")
	subject.Description = description
	_, err := p.CommitWork(gitstate.WorkCommit{Message: subject.String() + "\n", Paths: paths, Ignored: true, SkipHooks: true})
	return err
}
