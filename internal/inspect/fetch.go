package inspect

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// FetchCommand is the command that brings this clone every branch with all its history.
// A plain git fetch does neither in the shallow clone of one branch that CI makes.
func FetchCommand(repo *gitstate.Repo) string {
	command := "git fetch"
	if repo.IsShallow() {
		command += " --unshallow"
	}
	// This only words advice for another failure, which is the one to report.
	remotes, _ := repo.Remotes()
	settings, _ := repo.Settings()
	if len(remotes) == 0 {
		return command
	}
	remote := remotes[max(0, slices.Index(remotes, "origin"))]
	if !slices.ContainsFunc(settings, func(s gitstate.Setting) bool {
		source, _, _ := strings.Cut(strings.TrimPrefix(s.Value, "+"), ":")
		return s.Key == "remote."+remote+".fetch" && (source == "refs/heads/*" || source == "refs/*")
	}) {
		return command + " " + refusal.ShellWord(remote) + " " + refusal.ShellWord("+refs/heads/*:refs/remotes/"+remote+"/*")
	}
	if remote != "origin" {
		command += " " + refusal.ShellWord(remote)
	}
	return command
}

// DeepenOr advises on two commits with no history in common. Only a shallow clone can fetch some.
func DeepenOr(repo *gitstate.Repo, otherwise string) string {
	if repo.IsShallow() {
		return FetchCommand(repo)
	}
	return otherwise
}

// RemoteName shortens a remote-tracking ref to what people type, such as origin/main.
func RemoteName(ref string) string { return strings.TrimPrefix(ref, "refs/remotes/") }
