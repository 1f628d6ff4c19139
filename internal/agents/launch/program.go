package launch

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/agents/host"
	"gitpf/internal/process"
	"gitpf/internal/refusal"
)

// Program is one of the hosts, or a command line of the user's.
type Program struct {
	Host, Command string
	// Extra holds the user's own arguments, such as the host's permission flags.
	Extra []string
}

func (p Program) String() string { return cmp.Or(p.Command, presetOf(p.Host).program) }

// Choose finds the program: the one that is named, else the one in git's pf.agent,
// else the only host that has a folder in the project and is installed.
func Choose(repo *gitstate.Repo, named string, extra []string) (Program, error) {
	settings, err := repo.Settings()
	if err != nil {
		return Program{}, err
	}
	var usual string
	var usualExtra []string
	for _, setting := range settings {
		switch setting.Key {
		case "pf.agent":
			usual = setting.Value
		case "pf.agentarg":
			usualExtra = append(usualExtra, setting.Value)
		}
	}
	if named == "" || named == usual {
		named, extra = usual, slices.Concat(usualExtra, extra)
	}
	if named == "" {
		if named, err = onlyHost(repo.Root); err != nil {
			return Program{}, err
		}
	}
	if slices.Contains(host.Names(), named) {
		return Program{Host: named, Extra: extra}, nil
	}
	return Program{Command: named, Extra: extra}, nil
}

func onlyHost(root string) (string, error) {
	found := slices.DeleteFunc(host.Names(), func(name string) bool {
		_, noFolder := os.Stat(filepath.Join(root, "."+name))
		_, notInstalled := exec.LookPath(presetOf(name).program)
		return noFolder != nil || notInstalled != nil
	})
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) == 0 {
		found = host.Names()
	}
	return "", refusal.New(CodeMissing, "no agent is chosen").
		WithFix("pass --host %s or --agent COMMAND; git config pf.agent keeps the choice", strings.Join(found, "|"))
}

// args never holds a story's text where a shell reads it.
func (p Program) args(job Job, permit ...string) []string {
	if p.Host == "" {
		if len(p.Extra) == 0 {
			return process.Shell(p.Command)
		}
		return slices.Concat(process.Shell(p.Command+` "$@"`), []string{"sh"}, p.Extra)
	}
	preset, mode := presetOf(p.Host), p.mode(job)
	args := slices.Concat([]string{preset.program}, mode.before)
	for _, option := range [][2]string{{"--model", strings.TrimPrefix(job.Model, "inherit")}, {preset.sessionFlag, job.Session}, {preset.transcriptFlag, job.Transcript}} {
		if option[0] != "" && option[1] != "" {
			args = append(args, option[:]...)
		}
	}
	args = slices.Concat(args, permit, p.Extra, mode.after)
	if mode.briefAsArgument {
		args = append(args, asArgument(job.Brief))
	}
	return args
}
