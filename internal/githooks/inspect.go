package githooks

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"gitpf/gitstate"
)

// Inspect says what git will run for each hook. It changes nothing.
func Inspect(site Site, hooks []string) []Report {
	site = site.resolved()
	reports := make([]Report, len(hooks))
	for i, hook := range hooks {
		reports[i] = inspect(site, hook)
		if reports[i].Active && !onPath("git-pf") && !onPath("pf") {
			reports[i].Active = false
			reports[i].Problem, reports[i].Fix = "git-pf is not on PATH, so the hook skips it", "add the folder that holds git-pf to PATH"
		}
	}
	return reports
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func inspect(site Site, hook string) Report {
	report := Report{Hook: hook, Runs: []string{}}
	reachOurs := func() {
		report.Active = true
		for _, script := range chainedScripts(site, hook) {
			report.Runs = append(report.Runs, site.show(script))
		}
		report.Runs = append(report.Runs, "git pf hook "+hook)
	}
	entry, slot := filepath.Join(site.HooksDir, hook), stubPath(site, hook)
	tool := managerInUse(site)
	managed := tool != nil && tool.reached(hook)
	joined := managed && tool.joined(hook)
	for _, path := range appendOnce([]string{entry}, slot) {
		if !executable(path) {
			break
		}
		report.Runs = append(report.Runs, site.show(path))
		if !joined && callsUs(peek(path), hook) {
			reachOurs()
		}
	}
	if managed && exists(tool.caller(hook)) {
		report.Runs = appendOnce(report.Runs, site.show(tool.caller(hook)))
	}
	if joined {
		reachOurs()
	}
	if !report.Active {
		report.Problem, report.Fix = diagnose(site, tool, hook)
	} else if file, ours := readStub(peek(slot), hook); ours && !joined && takesStubs(site) && file.theirs() != nil && !slices.Equal(file.lines, file.arranged()) {
		report.Active, report.Fix = false, "git pf doctor --fix"
		report.Problem = "the lines added to " + site.show(slot) + " are never reached, or do not share git's input with git pf"
	}
	return report
}

// diagnose says why git does not reach our hook. tool may be nil.
func diagnose(site Site, tool manager, hook string) (problem, fix string) {
	path := stubPath(site, hook)
	kept, occupied := keptHook(site.HooksDir, hook)
	addLine := func(file string) string {
		return fmt.Sprintf("add this line at the top of %s: %s", site.show(file), sharingInput(hook))
	}
	switch {
	case !site.ownsHooksDir() && site.HooksPath != "":
		return fmt.Sprintf("the %s core.hooksPath is %s, which git pf does not write to", site.HooksPathScope, site.HooksPath),
			addLine(path)
	case !site.ownsHooksDir():
		return fmt.Sprintf("the hooks folder links to %s, outside this repository", site.HooksDir), addLine(path)
	case exists(path) && !executable(path) && callsUs(peek(path), hook):
		return site.show(path) + " is not executable, so git skips it", "chmod +x " + quote(site.show(path))
	case occupied && exists(path) && peek(path) != peek(kept):
		return fmt.Sprintf("%s has replaced git pf's hook, and an earlier one is kept in %s", site.show(path), site.show(kept)),
			fmt.Sprintf("move one of them into %s.d/, then run git pf doctor --fix", site.show(filepath.Join(site.HooksDir, hook)))
	case tool != nil && tool.joined(hook):
		return fmt.Sprintf("git does not start %s for %s here", tool.name(), hook), tool.activation(hook)
	case tool != nil && gitstate.IsLink(tool.caller(hook)) && !takesStubs(site):
		return site.show(tool.caller(hook)) + " is a link, which git pf does not edit", addLine(tool.caller(hook))
	}
	return fmt.Sprintf("git pf's %s hook is not installed", hook), "git pf doctor --fix"
}
