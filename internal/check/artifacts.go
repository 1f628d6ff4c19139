package check

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Artifact is a file of a story's folder, as it is committed. ID is "" if it is missing or blank.
type Artifact struct {
	Path, Text string
	ID         gitstate.OID
	// whole is Text with the blank lines before it, which count in a line's number.
	whole string
}

// ReadArtifact reads a path of a tree.
func ReadArtifact(repo *gitstate.Repo, tree gitstate.OID, path string) (Artifact, error) {
	artifact := Artifact{Path: path}
	files, err := repo.Files(tree, path)
	if err != nil || len(files) != 1 || files[0].Path != path || !files[0].IsRegular() {
		return artifact, err
	}
	data, err := repo.Blob(string(files[0].ID), peers.MaxFile)
	if errors.Is(err, gitstate.ErrTooLarge) {
		return artifact, refusal.New("TOO_LARGE", "%s is over %d MB", path, peers.MaxFile>>20).WithFix("shorten it, and commit")
	}
	artifact.whole = peers.Text(data)
	if artifact.Text = strings.TrimSpace(artifact.whole); artifact.Text != "" {
		artifact.ID = files[0].ID
	}
	return artifact, err
}

// Artifact reads a file of the story's folder.
func (c Subject) Artifact(name string) (Artifact, error) {
	return ReadArtifact(c.Repo, c.Content.Tree, c.Story.Artifact(name))
}

// work is the change without the story's folder.
func (c Subject) work() []gitstate.FileChange {
	return slices.DeleteFunc(slices.Clone(c.Files), func(f gitstate.FileChange) bool {
		return c.Story.IsArtifact(f.Path()) && (f.Old.Path == "" || c.Story.IsArtifact(f.Old.Path))
	})
}

// folder reads the artifacts that the gate is about.
func (c Subject) folder(_ context.Context, e *gate.Evidence) (err error) {
	for _, change := range c.work() {
		e.Folder.Outside = append(e.Folder.Outside, change.Path())
	}
	switch e.Guard.Kind {
	case story.ScoutContext:
		e.Artifacts.Scout, err = c.written(story.ScoutFile, &e.Folder)
	case story.PlanWritten:
		err = c.planAndContext(e)
	case story.BriefWritten, story.ResearchWritten, story.RoadmapWritten:
		err = c.document(e)
	case story.GoAhead:
		var same bool
		same, err = Current(c.Repo, *cmp.Or(c.Story.Entered.Content, &c.Content), c.Content)
		e.Folder.MovedOn = !same
	default:
		if c.Story.Workflow.Has(story.PlanChecklist) {
			e.Artifacts.Review, err = c.written(story.ReviewFile, &e.Folder)
		}
	}
	return err
}

// written returns an artifact's id, and notes it if the phase found it so.
func (c Subject) written(name string, seen *gate.Folder) (gitstate.OID, error) {
	artifact, err := c.Artifact(name)
	if entered := c.Story.Entered.Content; err == nil && entered != nil {
		var found gitstate.OID
		if found, err = c.Repo.Lookup(gitstate.FileName(entered.Tree, artifact.Path)); found == artifact.ID {
			seen.Unchanged = append(seen.Unchanged, name)
		}
	}
	return artifact.ID, err
}

func (c Subject) planAndContext(e *gate.Evidence) error {
	plan, err := c.Artifact(story.PlanFile)
	e.Artifacts.Plan = plan.ID
	if _, wasScouted := c.Story.LastPass(story.ScoutContext); !wasScouted || err != nil {
		return err
	}
	scouted, err := c.Artifact(story.ScoutFile)
	if e.Artifacts.Scout = scouted.ID; err == nil {
		e.Unscouted, err = c.unscouted(plan.Text, scouted.Text)
	}
	return err
}

// unscouted lists the files that the plan or its tasks name and the scout does not. A file that is yet to be made had nothing to scout.
func (c Subject) unscouted(plan, scouted string) ([]string, error) {
	named, texts := map[string]bool{}, []string{plan}
	for _, task := range c.Story.OpenTasks() {
		texts = append(texts, task.Text, task.Action)
		for _, name := range task.Files {
			named[name] = true
		}
	}
	fromRoot := strings.NewReplacer(filepath.ToSlash(c.Repo.Root)+"/", " ").Replace
	for word := range strings.FieldsFuncSeq(fromRoot(strings.Join(texts, "\n")), func(r rune) bool { return r != '.' && !story.InPath(r) }) {
		// A plain word, such as build, is prose even where a file has that name.
		if word = strings.TrimPrefix(strings.TrimRight(word, "."), "./"); strings.ContainsAny(word, "./") {
			named[word] = true
		}
	}
	paths, err := c.Repo.Paths(c.Content.BaseTree)
	scouted = fromRoot(scouted)
	return slices.DeleteFunc(paths, func(name string) bool { return !named[name] || story.Names(scouted, name) }), err
}
