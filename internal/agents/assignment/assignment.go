// Package assignment gathers what an agent is to work on, and under which policy.
package assignment

import (
	"io/fs"
	"os"
	"path"
	"testing/fstest"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/peers/pennyfarthing"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Assignment is a story with the policy under which agents work on it.
type Assignment struct {
	// Story is zero where none is named or active, and Epic where the story has none.
	Story  story.State
	Epic   plan.Group
	Config policy.Config
	// Files holds .pf/ and Pennyfarthing's themes, from the repository's root.
	Files fs.FS
}

// Of reads the named story, or the active one. An open story's policy is its
// target's, so that it cannot choose its own reviewer. Otherwise it is the one on disk.
func Of(p *project.Project, id string) (a Assignment, err error) {
	if a.Story, err = p.Story(id); err != nil && (id != "" || !refusal.HasCode(err, journal.CodeNoStory, "DETACHED_HEAD", "UNBORN_HEAD")) {
		return a, err
	}
	if a.Story.Epic != "" {
		epics, err := plan.Epics(p)
		if err != nil {
			return a, err
		}
		if section := plan.NewRoadmap(epics, nil).Section(a.Story.Epic); section != nil {
			a.Epic = section.Group
		}
	}
	if a.Story.Status != story.Open {
		a.Files = os.DirFS(p.Repo.Root)
		if a.Config, err = p.Settings(); refusal.HasCode(err, policy.CodeNotInitialized) {
			a.Config, _, err = policy.ParseConfig(nil)
		}
		return a, err
	}
	config, source, err := p.ConfigFor(a.Story)
	if err != nil {
		return a, err
	}
	a.Config = config
	a.Files, err = policyFiles(p, source)
	return a, err
}

// committedFiles reads a file from git when it is opened.
type committedFiles struct {
	repo   *gitstate.Repo
	commit gitstate.OID
	listed fstest.MapFS
}

func policyFiles(p *project.Project, commit gitstate.OID) (fs.FS, error) {
	entries, err := p.Repo.Files(commit, append(pennyfarthing.ThemeDirs(), path.Dir(policy.ConfigPath))...)
	files := committedFiles{p.Repo, commit, fstest.MapFS{}}
	for _, entry := range entries {
		if entry.IsRegular() {
			files.listed[entry.Path] = &fstest.MapFile{}
		}
	}
	return files, err
}

func (c committedFiles) Open(name string) (_ fs.File, err error) {
	if file := c.listed[name]; file != nil && file.Data == nil {
		if file.Data, err = c.repo.Blob(gitstate.FileName(c.commit, name), policy.MaxBlob); err != nil {
			return nil, err
		}
	}
	return c.listed.Open(name)
}

// ContentOf returns the two ends of an open story's change as it is now.
func ContentOf(p *project.Project, state story.State) (story.Content, error) { return p.Content(state) }

// Inputs reads the scout's context and the plan, or a new project's documents, from the story's branch, which need not be checked out.
func Inputs(p *project.Project, state story.State) ([]check.Artifact, error) {
	if state.Folder == "" {
		return nil, nil
	}
	tip, err := p.Repo.Lookup(gitstate.BranchRef(state.Branch))
	if err != nil || tip == "" {
		return nil, err
	}
	var artifacts []check.Artifact
	for _, name := range []string{story.ScoutFile, story.PlanFile, story.BriefFile, story.ResearchFile, story.RoadmapFile} {
		artifact, err := check.ReadArtifact(p.Repo, tip, state.Artifact(name))
		if err != nil {
			return nil, err
		}
		artifacts = append(artifacts, artifact)
	}
	return artifacts, nil
}
