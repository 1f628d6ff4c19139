package flow

import (
	"errors"
	"path"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/commitlint"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// mostNamed is how many files a command names before it turns to their folders.
const mostNamed = 8

// prepare is Project.Prepare, whose refusal of uncommitted work it gives the command that commits it.
func prepare(p *project.Project, state story.State) (check.Subject, error) {
	c, err := p.Prepare(state)
	if uncommitted, ok := errors.AsType[*check.UncommittedError](err); ok {
		adviseCommit(p, c, uncommitted)
	}
	return c, err
}

// adviseCommit leaves the general advice where it cannot tell what to commit.
func adviseCommit(p *project.Project, c check.Subject, uncommitted *check.UncommittedError) {
	refused, work := uncommitted.Refusal, uncommitted.Work
	status, err := p.Repo.Status()
	if err != nil {
		return
	}
	fresh, err := check.NewSinceStart(p.Repo, c.Story.ID, slices.Clone(status.Untracked))
	if err != nil {
		return
	}
	// A test's new fixtures go with it. Any other new file that is no source may be a scratch file.
	names, others := slices.Clone(work.Modified), []string{}
	for _, name := range fresh {
		if slices.Contains(work.Untracked, name) || verify.IsTestPath(name) {
			names = append(names, name)
		} else {
			others = append(others, name)
		}
	}
	paths, withheld, err := sift(p, names)
	if err != nil {
		return
	}
	for _, reason := range withheld {
		refused.Details = append(refused.Details, reason+", so name it yourself if it may be shared")
	}
	if len(paths) == 0 {
		return
	}
	if len(others) > 0 {
		refused.Details = append(refused.Details, "also new, and left for you to add: "+text.FirstFew(others, mostNamed))
	}
	subject := project.OwnSubject(c.Config, c.Story.ID)
	subject.Type = commitType(c.Story, paths)
	description := commitlint.InSubjectCase(p.Repo.Root, project.Describe(subject, c.Story.Card.Title, c.Config))
	refused.Fix = "git pf commit -t " + subject.Type + " -m " + project.PrintableWord(description)
	if active, _, _ := p.Active(); active.Story != c.Story.ID {
		refused.Fix += " --story " + refusal.ShellWord(c.Story.ID)
	}
	refused.Fix += " " + project.AsArguments(p.Repo, byFolder(paths, status))
}

// commitType goes by the phase, then by the files, and then by what the story is for.
func commitType(state story.State, paths []string) string {
	all := func(is func(string) bool) bool {
		return !slices.ContainsFunc(paths, func(name string) bool { return !is(name) })
	}
	switch kind := strings.ToLower(state.Card.Type); {
	case state.Current().Checks(story.TestsFail), all(verify.IsTestPath):
		return "test"
	case all(func(name string) bool {
		return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(name))
	}):
		return "docs"
	case state.Summary().Rejections > 0, kind == "bug", kind == "bugfix", kind == "hotfix":
		return "fix"
	case slices.Contains(commits.Types(), kind):
		return kind
	}
	return "feat"
}

// byFolder shortens a long list of files to the highest folders in which nothing else has changed.
func byFolder(paths []string, status gitstate.Status) []string {
	slices.Sort(paths)
	if len(paths) <= mostNamed {
		return paths
	}
	mixed := map[string]bool{}
	for _, name := range slices.Concat(status.Modified, status.Untracked) {
		if _, taken := slices.BinarySearch(paths, name); !taken {
			for ; name != "."; name = path.Dir(name) {
				mixed[path.Dir(name)] = true
			}
		}
	}
	folders := make([]string, len(paths))
	for i, name := range paths {
		for name != "." && !mixed[path.Dir(name)] {
			name = path.Dir(name)
		}
		folders[i] = name
	}
	return slices.Compact(folders)
}
