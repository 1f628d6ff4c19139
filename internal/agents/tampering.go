package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/agents/own"
	"gitpf/internal/check"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/shell"
	"gitpf/verify"
)

// tampers gives the reason to refuse an edit or a commit that tampers with the tests which a session found.
// What cannot be judged here is left to the stop.
func (h *hook) tampers(watch sessions.Watch) string {
	if watch.Began.Tree == "" {
		return ""
	}
	var script shell.Script
	if h.Call.Command != "" {
		script = shell.Read(h.Call.Command, h.Call.Dir)
	}
	edits := own.Foresee(h.project.Repo, h.Call.Dir, script.Edits(h.Call))
	suspect := edits.Suspect()
	if !suspect && !commitsAsItStands(script) || h.project.Repo.Operation() != "" {
		return ""
	}
	now, err := own.Look(h.project.Repo)
	if err != nil {
		return ""
	}
	change, err := now.Since(watch.Began)
	if err != nil {
		return ""
	}
	var found []verify.Finding
	what := "The work tree, which this would commit from, tampers with tests"
	if suspect {
		what = "This edit would tamper with tests"
		found, err = change.Edited(edits)
	} else {
		found, err = change.Uncommitted()
	}
	found = slices.DeleteFunc(found, func(f verify.Finding) bool { return strings.Contains(h.Call.Command, waiverOf(f)) })
	if err != nil || len(found) == 0 {
		return ""
	}
	var lines, trailers []string
	for _, finding := range found {
		lines = append(lines, finding.String())
		if trailer := "--trailer " + refusal.ShellWord(waiverOf(finding)+"REASON"); !slices.Contains(trailers, trailer) {
			trailers = append(trailers, trailer)
		}
	}
	return fmt.Sprintf("%s:\n%s\nMake the code pass the tests as they were. To move a test, write it in its new place first; to remove a feature, remove its code first. "+
		"If the person wants this, first record why, which they are shown:\ngit commit --allow-empty --only -m 'test: waive a finding' %s",
		what, bullets(lines), strings.Join(trailers, " "))
}

func waiverOf(finding verify.Finding) string {
	return fmt.Sprintf("%s: %s %s ", check.WaiveKey, finding.Rule, cmp.Or(finding.Path, "."))
}

// commitsAsItStands is true of a command line that commits, unless it may mend the files first.
func commitsAsItStands(script shell.Script) bool {
	for _, command := range script.Commands {
		git, isGit := command.Git()
		switch {
		case !isGit:
		case git.Name == "commit", git.Name == "pf" && len(git.Args) > 0 && git.Args[0].Text == "commit":
			return !slices.ContainsFunc(script.Writes, func(write shell.Write) bool { return verify.IsTestPath(write.Path) })
		case git.Name == "restore", git.Name == "stash", git.Name == "checkout" && slices.ContainsFunc(git.Args, func(word shell.Word) bool { return word.Text == "--" }):
			return false
		}
	}
	return false
}
