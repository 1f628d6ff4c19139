package journal

import (
	"os"

	"gitpf/gitstate"
)

// notesMarkPath names the file that says where git pf left the notes ref. If the
// ref is elsewhere, something such as a forced fetch has moved it.
func notesMarkPath(repo *gitstate.Repo) string { return repo.LocalPath("notes-mark") }

// NotesAreAsLeft is false once another program has moved the notes.
func NotesAreAsLeft(repo *gitstate.Repo) (bool, error) {
	mark, _ := os.ReadFile(notesMarkPath(repo))
	tip, err := repo.Lookup(gitstate.NotesRef)
	return string(mark) == string(tip), err
}

// MarkNotes takes the notes as they are for ours.
func MarkNotes(repo *gitstate.Repo) error {
	tip, err := repo.Lookup(gitstate.NotesRef)
	if err != nil {
		return err
	}
	return gitstate.WriteLocal(notesMarkPath(repo), []byte(tip))
}

// AppendNote leaves the mark wrong if it was, so that the loss is still noticed.
func AppendNote(repo *gitstate.Repo, n Note) error {
	asLeft, err := NotesAreAsLeft(repo)
	if err != nil {
		return err
	}
	if err := repo.AppendNote(n.On, n.Text); err != nil || !asLeft {
		return err
	}
	return MarkNotes(repo)
}
