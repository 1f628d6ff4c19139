package check

import (
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Artifact is a file of a story's folder, as it is committed. ID is "" if it is missing or blank.
type Artifact struct {
	Path, Text string
	ID         gitstate.OID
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
	if artifact.Text = strings.TrimSpace(peers.Text(data)); artifact.Text != "" {
		artifact.ID = files[0].ID
	}
	return artifact, err
}

// Artifact reads a file of the story's folder.
func (c Subject) Artifact(name string) (Artifact, error) {
	return ReadArtifact(c.Repo, c.Content.Tree, c.Story.Artifact(name))
}

func (c Subject) requireArtifact(name string) (Artifact, error) {
	artifact, err := c.Artifact(name)
	if err == nil && artifact.ID == "" {
		err = refusal.New("NO_ARTIFACT", "%s is not committed, or is empty", artifact.Path).
			WithFix(`write it, then git pf commit -t docs -m TEXT %s`, refusal.ShellWord(artifact.Path))
	}
	return artifact, err
}

// requireWrittenHere refuses a file that the phase found, and left as it was.
func (c Subject) requireWrittenHere(artifact Artifact) error {
	entered := c.Story.Entered.Content
	if entered == nil {
		return nil
	}
	found, err := c.Repo.Lookup(gitstate.FileName(entered.Tree, artifact.Path))
	if err == nil && found == artifact.ID {
		return refusal.New("OLD_ARTIFACT", "%s has not changed since %s began", artifact.Path, c.Story.Phase).
			WithFix(`add what you found, then git pf commit -t docs -m TEXT %s`, refusal.ShellWord(artifact.Path))
	}
	return err
}

// work is the change without the story's folder.
func (c Subject) work() []gitstate.FileChange {
	return slices.DeleteFunc(slices.Clone(c.Files), func(f gitstate.FileChange) bool {
		return c.Story.IsArtifact(f.Path()) && (f.Old.Path == "" || c.Story.IsArtifact(f.Old.Path))
	})
}

// reviewWritten wants review.md before the verdict, so that the approval covers it and stays current.
func (c Subject) reviewWritten(outcome *Outcome) error {
	if !c.Story.Workflow.Has(story.PlanChecklist) {
		return nil
	}
	review, err := c.requireArtifact(story.ReviewFile)
	if err != nil {
		return err
	}
	outcome.Evidence.Artifacts.Review = review.ID
	return c.requireWrittenHere(review)
}
