package flow

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/commitlint"
	"gitpf/internal/githooks"
	"gitpf/internal/policy"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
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
	// TestsBecause is the evidence for a test command that was detected.
	TestsBecause string
	Hooks        *githooks.Outcome
	Committed    []string
	// During is the active story, if the policy was committed as a part of it.
	During *story.State
}

// Init writes the policy, installs the hooks, and commits only the files that it wrote.
func (p *Project) Init(request InitRequest) (Setup, error) {
	var setup Setup
	if p.Repo.Root == "" {
		return p.changeServerHooks(githooks.Install)
	}
	head, err := p.branch()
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
	if err := p.writeConfig(request, head, &setup); err != nil {
		return setup, err
	}
	var changed []string
	if !request.NoHooks {
		outcome, err := p.changeHooks(githooks.Install)
		if err != nil {
			return setup, err
		}
		setup.Hooks, changed = &outcome, p.withoutUsersEdits(outcome.Changed, before)
	}
	after, err := p.Repo.Status()
	if err != nil {
		return setup, err
	}
	if committed, err := p.Repo.Lookup("HEAD:" + policy.ConfigPath); err != nil {
		return setup, err
	} else if committed == "" || slices.Contains(after.Modified, policy.ConfigPath) {
		changed = append(changed, policy.ConfigPath)
		if summary, inStory, _ := p.active(); inStory {
			if state, err := story.Load(p.store, summary.Story); err == nil {
				setup.During = &state
			}
		}
	}
	setup.Committed = changed
	return setup, p.commitOwnFiles(setup.Config, "set up git pf", changed)
}

func (p *Project) writeConfig(request InitRequest, head gitstate.Head, setup *Setup) error {
	path := filepath.Join(p.Repo.Root, policy.ConfigPath)
	old, err := text.ReadFile(path, policy.MaxFile)
	absent := errors.Is(err, fs.ErrNotExist)
	if absent {
		// A policy that is committed stands, whatever has become of its file.
		old, err = p.Repo.Blob(gitstate.FileName(head.Commit, policy.ConfigPath), maxPolicyFile)
	}
	if err != nil && !errors.Is(err, gitstate.ErrNotFound) {
		return err
	}
	data, err := p.draftConfig(old, request, head, setup)
	if err != nil {
		return err
	}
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
func (p *Project) draftConfig(old []byte, request InitRequest, head gitstate.Head, setup *Setup) ([]byte, error) {
	current, _, err := policy.ParseConfig(old)
	if err != nil {
		return nil, err
	}
	settings := policy.Settings{TestCommand: request.TestCommand, Strategy: request.Strategy}
	if settings.TestCommand == "" && len(current.Test.AllSuites()) == 0 && !current.Test.Waived() {
		detected, _ := testrun.Detect(p.Repo.Root)
		settings.TestCommand, settings.TestReport, setup.TestsBecause = detected.Command, detected.Report, detected.Because
	}

	if old != nil {
		return policy.UpdateConfig(old, settings)
	}
	if settings.Target, err = p.guessTarget(head.Branch); err != nil {
		return nil, err
	}
	if prefix, found := commitlint.Prefix(p.Repo.Root); found {
		settings.CommitScope, settings.CommitPrefix = scopeFree, prefix
	}
	return policy.NewConfig(settings), nil
}

// Uninstall takes the hooks out again. The ledger and the policy stay.
func (p *Project) Uninstall() (Setup, error) {
	var setup Setup
	if p.Repo.Root == "" {
		return p.changeServerHooks(githooks.Uninstall)
	}
	before, err := p.Repo.Status()
	if err != nil {
		return setup, err
	}
	outcome, err := p.changeHooks(githooks.Uninstall)
	if err != nil {
		return setup, err
	}
	// A missing or broken policy must not keep anybody from leaving.
	setup.Config, _, _ = p.workingConfig()
	setup.Hooks, setup.Committed = &outcome, p.withoutUsersEdits(outcome.Changed, before)
	if summary, inStory, _ := p.active(); inStory && len(setup.Committed) > 0 && summary.Branch != summary.Target {
		p.Observer.Warn("this commit is a part of story %s, and %s keeps its hooks. Fix: git switch %[2]s, then git pf uninstall", summary.Story, summary.Target)
	}
	return setup, p.commitOwnFiles(setup.Config, "remove the hooks of git pf", setup.Committed)
}

// changeServerHooks is all that Init and Uninstall do in a bare repository.
func (p *Project) changeServerHooks(change func(githooks.Site, []string) (githooks.Outcome, error)) (Setup, error) {
	outcome, err := p.changeHooks(change)
	return Setup{Hooks: &outcome}, err
}

func (p *Project) changeHooks(change func(githooks.Site, []string) (githooks.Outcome, error)) (githooks.Outcome, error) {
	site, err := p.hookSite()
	if err != nil {
		return githooks.Outcome{}, err
	}
	for _, folder := range githooks.Folders(site) {
		if err := p.Repo.Widen(folder, false); err != nil {
			return githooks.Outcome{}, err
		}
	}
	outcome, err := change(site, p.hookNames())
	for _, warning := range outcome.Warnings {
		p.Observer.Warn("%s", warning)
	}
	return outcome, err
}

// withoutUsersEdits leaves out the files that held uncommitted work before we touched them.
func (p *Project) withoutUsersEdits(changed []string, before gitstate.Status) []string {
	return slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		edited := slices.Contains(before.Modified, name) || slices.Contains(before.Untracked, name)
		if edited {
			p.Observer.Warn("%s is changed but not committed, since it holds uncommitted work of yours", name)
		}
		return edited
	})
}

func (p *Project) commitOwnFiles(config policy.Config, description string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	// In a sparse checkout git adds nothing outside its folders.
	if err := p.Repo.Widen(policyFolder, false); err != nil {
		return err
	}
	subject := ownSubject(config, "")
	subject.Description = description
	_, err := p.commitWork(gitstate.WorkCommit{Message: subject.String() + "\n", Paths: paths, Ignored: true, SkipHooks: true})
	return err
}
