package agents

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"gitpf/internal/agents/host"
	"gitpf/internal/agents/role"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
)

// Installed says what was installed or removed.
type Installed struct {
	Host string `json:"host"`
	host.Change
	// Commands are the files of roles that were written or removed.
	Commands []string `json:"commands"`
	// Guides are the other files that were: the reviewer subagent, and AGENTS.md.
	Guides []string `json:"guides"`
	Window int      `json:"context_window,omitempty"`
	// Committed means that the window is new to the policy, and was committed.
	Committed bool `json:"committed,omitempty"`
}

// Install puts the hook into a host's settings, and the roles among its commands.
// A window of zero keeps the project's setting, or else takes the host's usual size.
func Install(p *project.Project, program host.Host, window int) (Installed, error) {
	installed := Installed{Host: program.Name()}
	if window < 0 {
		return installed, refusal.BadUsage("the window cannot be negative").WithFix("--context-window 200000")
	}
	settings, err := p.Settings()
	// The hook needs no policy, but a window has nowhere else to go.
	unruled := window == 0 && refusal.HasCode(err, policy.CodeNotInitialized)
	if err != nil && !unruled {
		return installed, err
	}
	if installed.Change, err = program.Install(p.Repo.Root); err != nil {
		return installed, err
	}
	if err := installed.setCommands(p, program, roleNames(p.Files())); err != nil {
		return installed, err
	}
	if err := installed.setGuides(p.Repo.Root, program, true); err != nil || unruled {
		return installed, err
	}
	context, key := settings.Context, "window"
	set := context.For(program.Name()).Window
	// A size that was set for another host says nothing of this one's models.
	another := len(installed.Files) > 0 && slices.ContainsFunc(host.Names(), func(name string) bool {
		other, _ := host.Named(name)
		return other.Window() == context.Window && other.Window() != program.Window()
	})
	if context.HostWindows[program.Name()] != 0 {
		key = program.Name() + "_window"
	} else if another && window == 0 {
		key, set = program.Name()+"_window", 0
	}
	if installed.Window = cmp.Or(window, set, program.Window()); installed.Window == set {
		return installed, nil
	}
	change := policy.Settings{More: []policy.Setting{{Section: "context", Key: key, Value: fmt.Sprint(installed.Window)}}}
	before, _ := p.Branch()
	err = setup.Configure(p, change, "set the size of the agents' context")
	after, _ := p.Branch()
	installed.Committed = after.Commit != before.Commit
	return installed, err
}

// Uninstall takes out what Install put in.
func Uninstall(p *project.Project, program host.Host) (Installed, error) {
	if p.Repo.Root == "" {
		return Installed{}, project.NoWorkTree()
	}
	change, err := program.Uninstall(p.Repo.Root)
	removed := Installed{Host: program.Name(), Change: change}
	if err == nil {
		err = removed.setCommands(p, program, nil)
	}
	if err == nil {
		err = removed.setGuides(p.Repo.Root, program, false)
	}
	return removed, err
}

func (i *Installed) setCommands(p *project.Project, program host.Host, roles []string) error {
	change, err := program.SetCommands(p.Repo.Root, roles)
	i.Commands, i.Notes = change.Files, append(i.Notes, change.Notes...)
	return err
}

// setGuides keeps the section of AGENTS.md for as long as any host has the hook.
func (i *Installed) setGuides(root string, program host.Host, wanted bool) error {
	reviewer, reviewerErr := program.SetReviewer(root, wanted)
	section, sectionErr := host.SetInstructions(root, len(host.InstalledIn(root)) > 0)
	i.Guides, i.Notes = append(append([]string{}, reviewer.Files...), section.Files...), append(i.Notes, reviewer.Notes...)
	return cmp.Or(reviewerErr, sectionErr)
}

func roleNames(files fs.FS) (names []string) {
	for _, entry := range role.List(files) {
		names = append(names, entry.Name)
	}
	return names
}

// Marketplace gives the files of Claude Code's plugin, with the built-in roles.
func Marketplace() map[string]string { return host.Marketplace(roleNames(nil)) }
