package flow

import (
	"os"

	"gitpf/gitstate"
	"gitpf/internal/githooks"
	"gitpf/internal/refusal"
)

func (p *Project) hookNames() []string {
	if p.Repo.Root == "" {
		return []string{"pre-receive"}
	}
	return []string{"pre-commit", "prepare-commit-msg", "commit-msg", "pre-push", "post-merge"}
}

func (p *Project) hookSite() (githooks.Site, error) {
	setting, err := p.Repo.Setting("core.hooksPath")
	site := p.quickHookSite()
	site.HooksPath, site.HooksPathScope = setting.Value, setting.Scope
	return site, err
}

func (p *Project) quickHookSite() githooks.Site {
	return githooks.Site{Root: p.Repo.Root, CommonDir: p.Repo.CommonDir, HooksDir: p.Repo.HooksDir}
}

// Hook runs a git hook: the user's scripts, then our own check.
func (p *Project) Hook(call githooks.Call) error {
	return githooks.Dispatch(p.quickHookSite(), call, func(input []byte) error {
		if err := p.checkFor(call, input); err != nil || call.Name != "pre-push" {
			return err
		}
		return p.pushLargeFiles(call, input)
	})
}

func (p *Project) checkFor(call githooks.Call, input []byte) error {
	// A push to a local path hands its environment to the server's hook, which nothing may switch off.
	if call.Name == "pre-receive" {
		return p.preReceive(input)
	}
	if os.Getenv(gitstate.NestedVariable) != "" {
		return nil
	}
	switch call.Name {
	case "pre-push":
		if len(call.Args) == 0 {
			return refusal.BadUsage("the hook needs the remote").WithFix("git pf hook pre-push REMOTE URL")
		}
		return p.prePush(call.Args[0], input)
	case "post-merge":
		return p.postMerge()
	case "pre-commit":
		return p.preCommit()
	case "prepare-commit-msg", "commit-msg":
		if len(call.Args) == 0 {
			return refusal.BadUsage("the hook needs the message's file").WithFix("git pf hook %s FILE", call.Name)
		}
		return p.messageHook(call.Args[0], call.Name == "commit-msg")
	}
	return nil
}

// pushLargeFiles stands in for the hook of Git LFS, which installs none where it finds ours.
func (p *Project) pushLargeFiles(call githooks.Call, input []byte) error {
	if used, err := p.Repo.HoldsLargeFiles(); err != nil || !used || githooks.ChainsLFS(p.quickHookSite()) {
		return err
	}
	if err := p.Repo.PushLargeFiles(call.Args, input, call.Stderr); err != nil {
		return refusal.New("HOOK_FAILED", "the files in Git LFS were not pushed: %v", err).
			WithFix("mend what git lfs reported, or install it, then push again")
	}
	return nil
}
