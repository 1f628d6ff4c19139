package flow

import (
	"path"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
)

// CommitRequest describes a commit of the story's work.
type CommitRequest struct {
	Story string
	// Type may end in "!", and carry a scope where commits.scope is free.
	Type string
	Text string
	// Tasks are the ids of the tasks that it is for.
	Tasks []string
	// Paths are as the user typed them. With none, what is staged is committed.
	Paths []string
}

// Committed is a commit that was made.
type Committed struct {
	Commit  gitstate.OID `json:"commit"`
	Subject string       `json:"subject"`
	story.Summary
}

// Commit commits work under the story's name, and runs the user's hooks.
func Commit(p *project.Project, request CommitRequest) (Committed, error) {
	if err := project.CheckText(request.Text, "message", `git pf commit -t TYPE -m "what changed" PATH`); err != nil {
		return Committed{}, err
	}
	summary, err := p.Identify(request.Story)
	if err != nil {
		return Committed{}, err
	}
	if err := project.RequireOpen(summary); err != nil {
		return Committed{}, err
	}
	if err := p.RequireOnBranch(summary.Story, summary.Branch); err != nil {
		return Committed{}, err
	}
	config, _, err := p.Config(summary.Target)
	if err != nil {
		return Committed{}, err
	}
	message, err := workMessage(request, summary, config)
	if err != nil {
		return Committed{}, err
	}
	if message.Trailers, err = withTasks(p, message.Trailers, summary.Story, request.Tasks); err != nil {
		return Committed{}, err
	}
	paths, err := pathsToCommit(p, request.Paths)
	if err != nil {
		return Committed{}, err
	}
	commit, err := p.CommitWork(gitstate.WorkCommit{Message: message.String(), Paths: paths})
	subject, _, _ := strings.Cut(secret.MaskMessage(message.String()), "\n")
	return Committed{Commit: commit, Subject: subject, Summary: summary}, err
}

func workMessage(request CommitRequest, summary story.Summary, config policy.Config) (commits.Message, error) {
	description, body, _ := strings.Cut(strings.TrimSpace(request.Text), "\n")
	subject, err := commits.ParseSubject(request.Type + ": x")
	if err != nil {
		subject = commits.Subject{Type: request.Type}
	}
	subject.Description = commits.Inline(description, project.MaxText)
	required := summary.Story
	if config.Commits.Scope == project.ScopeFree {
		required = ""
	}
	if subject.Scope == "" {
		subject.Scope = project.OwnSubject(config, summary.Story).Scope
	}
	if err := commits.Lint(subject.String(), required); err != nil {
		return commits.Message{}, refusal.BadUsage("%v", err).WithFix(`git pf commit -t feat -m "what changed" PATH`)
	}
	return commits.Message{Subject: subject.String(), Body: commits.Defuse(body), Trailers: project.WorkTrailers(summary)}, nil
}

func withTasks(p *project.Project, trailers commits.Trailers, id string, taskIDs []string) (commits.Trailers, error) {
	if len(taskIDs) == 0 {
		return trailers, nil
	}
	state, err := story.Load(p.Store, id)
	if err != nil {
		return nil, err
	}
	for _, typed := range taskIDs {
		task, err := tasks.Pick(state.Tasks, typed, "task")
		if err != nil {
			return nil, err
		}
		trailers = trailers.With(story.TaskKey, task.ID)
	}
	return trailers, nil
}

// pathsToCommit makes the paths start at the root, and refuses a commit that would be empty or unsound.
func pathsToCommit(p *project.Project, typed []string) ([]string, error) {
	var paths []string
	for _, name := range typed {
		rooted, err := project.FromRoot(p.Repo, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, rooted)
	}
	if err := requireResolved(p, paths); err != nil {
		return nil, err
	}
	if len(paths) > 0 {
		if err := requireNoWorkLeftInside(p, paths); err != nil {
			return nil, err
		}
		return withoutWithheld(p, paths)
	}
	staged, err := p.Repo.Staged("HEAD")
	if err != nil {
		return nil, err
	} else if len(staged) == 0 {
		return nil, refusal.New("NOTHING_TO_COMMIT", "nothing is staged").WithFix("name the files: git pf commit -t TYPE -m TEXT PATH")
	}
	return nil, check.RequireLinksFetchable(p.Repo, staged)
}

func requireResolved(p *project.Project, paths []string) error {
	files, err := p.Repo.Unresolved(paths)
	if err != nil || len(files) == 0 {
		return err
	}
	return refusal.New("UNRESOLVED_CONFLICT", "a conflict is not resolved: %s", commits.Shorten(strings.Join(files, ", "), 200)).
		WithFix("resolve it, then git add PATH; markers that are meant as text go in with git commit")
}

// requireNoWorkLeftInside looks at the repositories among paths, in them, and around them.
func requireNoWorkLeftInside(p *project.Project, paths []string) error {
	named := slices.Clone(paths)
	if anyFolder(p, paths) {
		status, err := p.Repo.Status()
		if err != nil {
			return err
		}
		named = slices.DeleteFunc(slices.Concat(status.Modified, status.Untracked), func(name string) bool { return !gitstate.Covers(paths, name) })
	}
	for _, name := range paths {
		// Git goes on tracking the files of a folder in which somebody ran git init.
		if tracked, _ := p.Repo.Lookup(gitstate.FileName(gitstate.Index, name)); tracked == "" && !isFolder(p, name) {
			for name = path.Dir(name); name != "."; name = path.Dir(name) {
				if tree, _ := p.Repo.Lookup("HEAD:" + name); tree == "" {
					named = append(named, name)
				}
			}
		}
	}
	for _, name := range named {
		if p.Repo.HoldsRepository(name) {
			if err := check.RequireShareable(p.Repo, name); err != nil {
				return err
			}
		}
	}
	return nil
}
