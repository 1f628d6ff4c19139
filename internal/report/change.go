package report

import (
	"cmp"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// What a report shows of a change, at most. The help of git pf report states these.
const (
	maxFiles      = 300
	maxFileSize   = verify.MaxFileSize
	maxFileLines  = 2000
	maxLines      = 20_000
	maxLineLength = 500
)

// Source says where a story's change was found.
type Source string

// The places of a change, the best first.
const (
	OnBranch Source = "branch"
	// Fetched is a remote's copy of a branch that is not here.
	Fetched Source = "remote"
	// Recorded is what the story's last gate saw.
	Recorded Source = "recorded"
	// Landed is the commit that put the story on its target.
	Landed Source = "landed"
	// Missing means that this clone has none of them.
	Missing Source = "missing"
)

// Change is a story's diff, with the findings in place.
type Change struct {
	Source Source       `json:"source"`
	Base   gitstate.OID `json:"base"`
	Commit gitstate.OID `json:"commit"`
	Files  []File       `json:"files"`
	// Differs means that a commit that landed changes other paths than the story did.
	Differs bool `json:"differs,omitempty"`
	// MoreFiles counts those that are left out. Added and Removed are of the others.
	MoreFiles int `json:"more_files"`
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	// Findings are all of them, wherever they stand.
	Findings []Note `json:"findings"`
	// Elsewhere are those that belong to no file in Files.
	Elsewhere []Note `json:"-"`
	// Verify is what verify made of the change. It is nil if verify has not seen it.
	Verify *story.Report `json:"verify"`
}

// Subject is a change and what has been said of it.
type Subject struct {
	Source  Source
	Content story.Content
	Files   []gitstate.FileChange
	Differs bool
	// Verify was made on Verified, and may be nil.
	Verify   *story.Report
	Verified story.Content
	// Proved is the tree on which the tests of its proof ran.
	Proved  gitstate.OID
	Dossier story.Dossier
}

// OfChange reads a change's files, and puts each finding at its line.
func OfChange(repo *gitstate.Repo, subject Subject) (*Change, error) {
	change := &Change{
		Source: subject.Source, Base: subject.Content.Base, Commit: subject.Content.Commit,
		Files: []File{}, Findings: notesOf(subject), Verify: subject.Verify, Differs: subject.Differs,
	}
	notes, finder := map[string][]*Note{}, newFinder(repo, subject)
	for i := range change.Findings {
		note := &change.Findings[i]
		if err := finder.find(note); err != nil {
			return nil, err
		}
		notes[note.file] = append(notes[note.file], note)
	}
	r := reader{repo: repo, content: subject.Content, room: maxLines}
	r.content.Digest = branching.DigestOf(subject.Files)

	// Where not all fits, the files with findings come first, and lock files last.
	rank := func(file gitstate.FileChange) int {
		switch {
		case len(notes[file.Path()]) > 0:
			return 0
		case verify.IsLockFile(file.Path()):
			return 2
		}
		return 1
	}
	files := slices.SortedStableFunc(slices.Values(subject.Files), func(a, b gitstate.FileChange) int { return rank(a) - rank(b) })
	change.MoreFiles = max(0, len(files)-maxFiles)
	for _, changed := range files[:len(files)-change.MoreFiles] {
		file, err := r.read(changed, notes[changed.Path()])
		if err != nil {
			return nil, err
		}
		if err := markUnrun(repo, &file, changed.New, change.Proof(), subject.Proved); err != nil {
			return nil, err
		}
		delete(notes, changed.Path())
		change.Files, change.Added, change.Removed = append(change.Files, file), change.Added+file.Added, change.Removed+file.Removed
	}
	slices.SortFunc(change.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	for _, note := range change.Findings {
		if len(notes[note.file]) > 0 {
			change.Elsewhere = append(change.Elsewhere, note)
		}
	}
	return change, nil
}
