package flow

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/story"
)

const scopeFree = "free"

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
func (p *Project) Commit(request CommitRequest) (Committed, error) {
	if err := checkText(request.Text, "message", `git pf commit -t TYPE -m "what changed" PATH`); err != nil {
		return Committed{}, err
	}
	summary, err := p.identify(request.Story)
	if err != nil {
		return Committed{}, err
	}
	if err := requireOpen(summary); err != nil {
		return Committed{}, err
	}
	if err := p.requireOnBranch(summary.Story, summary.Branch); err != nil {
		return Committed{}, err
	}
	config, _, err := p.config(summary.Target)
	if err != nil {
		return Committed{}, err
	}
	message, err := workMessage(request, summary, config)
	if err != nil {
		return Committed{}, err
	}
	if message.Trailers, err = p.withTasks(message.Trailers, summary.Story, request.Tasks); err != nil {
		return Committed{}, err
	}
	paths, err := p.pathsToCommit(request.Paths)
	if err != nil {
		return Committed{}, err
	}
	commit, err := p.commitWork(gitstate.WorkCommit{Message: message.String(), Paths: paths})
	subject, _, _ := strings.Cut(secret.MaskMessage(message.String()), "\n")
	return Committed{Commit: commit, Subject: subject, Summary: summary}, err
}

func workMessage(request CommitRequest, summary story.Summary, config policy.Config) (commits.Message, error) {
	description, body, _ := strings.Cut(strings.TrimSpace(request.Text), "\n")
	subject, err := commits.ParseSubject(request.Type + ": x")
	if err != nil {
		subject = commits.Subject{Type: request.Type}
	}
	subject.Description = commits.Inline(description, MaxText)
	required := summary.Story
	if config.Commits.Scope == scopeFree {
		required = ""
	}
	if subject.Scope == "" {
		subject.Scope = ownSubject(config, summary.Story).Scope
	}
	if err := commits.Lint(subject.String(), required); err != nil {
		return commits.Message{}, refusal.BadUsage("%v", err).WithFix(`git pf commit -t feat -m "what changed" PATH`)
	}
	return commits.Message{Subject: subject.String(), Body: commits.Defuse(body), Trailers: workTrailers(summary)}, nil
}

func (p *Project) withTasks(trailers commits.Trailers, id string, tasks []string) (commits.Trailers, error) {
	if len(tasks) == 0 {
		return trailers, nil
	}
	state, err := story.Load(p.store, id)
	if err != nil {
		return nil, err
	}
	for _, typed := range tasks {
		task, err := pick(state.Tasks, typed, "task")
		if err != nil {
			return nil, err
		}
		trailers = trailers.With(story.TaskKey, task.ID)
	}
	return trailers, nil
}

func workTrailers(summary story.Summary) commits.Trailers {
	return commits.Trailers{}.With(story.StoryKey, summary.Story).With(story.PhaseKey, summary.Phase)
}

// pathsToCommit makes the paths start at the root, and refuses a commit that would be empty or unsound.
func (p *Project) pathsToCommit(typed []string) ([]string, error) {
	var paths []string
	for _, name := range typed {
		rooted, err := p.fromRoot(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, rooted)
	}
	if err := p.requireResolved(paths); err != nil {
		return nil, err
	}
	if len(paths) > 0 {
		if err := p.requireNoWorkLeftInside(paths); err != nil {
			return nil, err
		}
		return p.withoutWithheld(paths)
	}
	staged, err := p.Repo.Staged("HEAD")
	if err != nil {
		return nil, err
	} else if len(staged) == 0 {
		return nil, refusal.New("NOTHING_TO_COMMIT", "nothing is staged").WithFix("name the files: git pf commit -t TYPE -m TEXT PATH")
	}
	return nil, gate.RequireLinksFetchable(p.Repo, staged)
}

func (p *Project) requireResolved(paths []string) error {
	files, err := p.Repo.Unresolved(paths)
	if err != nil || len(files) == 0 {
		return err
	}
	return refusal.New("UNRESOLVED_CONFLICT", "a conflict is not resolved: %s", commits.Shorten(strings.Join(files, ", "), 200)).
		WithFix("resolve it, then git add PATH; markers that are meant as text go in with git commit")
}

// requireNoWorkLeftInside looks at the repositories among paths, in them, and around them.
func (p *Project) requireNoWorkLeftInside(paths []string) error {
	named := slices.Clone(paths)
	if slices.ContainsFunc(paths, p.isFolder) {
		status, err := p.Repo.Status()
		if err != nil {
			return err
		}
		named = slices.DeleteFunc(slices.Concat(status.Modified, status.Untracked), func(name string) bool { return !gitstate.Covers(paths, name) })
	}
	for _, name := range paths {
		// Git goes on tracking the files of a folder in which somebody ran git init.
		if tracked, _ := p.Repo.Lookup(gitstate.FileName(gitstate.Index, name)); tracked == "" && !p.isFolder(name) {
			for name = path.Dir(name); name != "."; name = path.Dir(name) {
				if tree, _ := p.Repo.Lookup("HEAD:" + name); tree == "" {
					named = append(named, name)
				}
			}
		}
	}
	for _, name := range named {
		if p.Repo.HoldsRepository(name) {
			if err := gate.RequireShareable(p.Repo, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// fromRoot turns a path as typed into one from the root, which is "" itself.
func (p *Project) fromRoot(typed string) (string, error) {
	name := path.Join(p.Repo.Prefix, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		dir, base := filepath.Split(typed)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		relative, _ := filepath.Rel(p.Repo.Root, filepath.Join(dir, base))
		name = filepath.ToSlash(relative)
	}
	if !filepath.IsLocal(name) {
		return "", refusal.BadUsage("%s is outside the repository", typed).WithFix("name a path under %s", p.Repo.Root)
	}
	if name == "." {
		return "", nil
	}
	return name, nil
}

func (p *Project) commitWork(work gitstate.WorkCommit) (gitstate.OID, error) {
	message, err := p.Repo.SignOff(work.Message, "HEAD")
	if err != nil {
		return "", err
	}
	work.Message = message
	commit, said, err := p.Repo.CommitWork(work)
	if gitstate.Refused(err) {
		return "", refusal.New("COMMIT_REFUSED", "git made no commit").WithFix("mend what it reports, and commit again").WithDetails(lines(said)...)
	}
	if err == nil {
		p.Observer.Relay(lines(said))
	}
	return commit, err
}
