package githooks

import (
	"os"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// Names lists the hooks that this repository gets.
func Names(p *project.Project) []string {
	if p.Repo.Root == "" {
		return []string{"pre-receive"}
	}
	return []string{"pre-commit", "prepare-commit-msg", "commit-msg", "pre-push", "post-merge"}
}

// SiteOf says where this repository's hooks are.
func SiteOf(p *project.Project) (Site, error) {
	setting, err := p.Repo.Setting("core.hooksPath")
	site := quickHookSite(p)
	site.HooksPath, site.HooksPathScope = setting.Value, setting.Scope
	return site, err
}

func quickHookSite(p *project.Project) Site {
	return Site{Root: p.Repo.Root, CommonDir: p.Repo.CommonDir, HooksDir: p.Repo.HooksDir()}
}

// Run runs a git hook: the user's scripts, then our own check.
func Run(p *project.Project, call Call) error {
	return Dispatch(quickHookSite(p), call, func(input []byte) error {
		if err := checkFor(p, call, input); err != nil || call.Name != "pre-push" {
			return err
		}
		return pushLargeFiles(p, call, input)
	})
}

func checkFor(p *project.Project, call Call, input []byte) error {
	// A push to a local path hands its environment to the server's hook, which nothing may switch off.
	if call.Name == "pre-receive" {
		return preReceive(p, input)
	}
	if os.Getenv(gitstate.NestedVariable) != "" {
		return nil
	}
	switch call.Name {
	case "pre-push":
		if len(call.Args) == 0 {
			return refusal.BadUsage("the hook needs the remote").WithFix("git pf hook pre-push REMOTE URL")
		}
		return prePush(p, call.Args[0], input)
	case "post-merge":
		return postMerge(p)
	case "pre-commit":
		return guardCommit(p)
	case "prepare-commit-msg", "commit-msg":
		if len(call.Args) == 0 {
			return refusal.BadUsage("the hook needs the message's file").WithFix("git pf hook %s FILE", call.Name)
		}
		return messageHook(p, call.Args[0], call.Name == "commit-msg")
	}
	return nil
}

// pushLargeFiles stands in for the hook of Git LFS, which installs none where it finds ours.
func pushLargeFiles(p *project.Project, call Call, input []byte) error {
	if used, err := p.Repo.HoldsLargeFiles(); err != nil || !used || ChainsLFS(quickHookSite(p)) {
		return err
	}
	if err := p.Repo.PushLargeFiles(call.Args, input, call.Stderr); err != nil {
		return refusal.New("HOOK_FAILED", "the files in Git LFS were not pushed: %v", err).
			WithFix("mend what git lfs reported, or install it, then push again")
	}
	return nil
}
