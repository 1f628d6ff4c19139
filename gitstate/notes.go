package gitstate

import "strings"

// NotesRef holds the notes of git pf.
const NotesRef = "refs/notes/pf"

// Note returns the note on a commit, or "".
func (r *Repo) Note(commit OID) (string, error) {
	out, err := r.read("notes", "--ref="+NotesRef, "list", string(commit))
	if answeredNo(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	note, err := r.Blob(strings.TrimSpace(out), maxCommitSize)
	return string(note), err
}

// AppendNote adds a paragraph to the note on a commit. The caller must hold the
// lock: git lets parallel writers overwrite each other's notes without a word.
func (r *Repo) AppendNote(commit OID, text string) error {
	_, err := r.run(call{args: []string{"notes", "--ref=" + NotesRef, "append", "--file=-", string(commit)}, stdin: r.mask(text)})
	return err
}

// Notes maps each commit that has a note to the note's blob.
func (r *Repo) Notes() (map[OID]OID, error) {
	out, err := r.read("notes", "--ref="+NotesRef, "list")
	notes := map[OID]OID{}
	for line := range strings.Lines(out) {
		blob, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		notes[OID(commit)] = OID(blob)
	}
	return notes, err
}

// MergeNotes takes another clone's notes in, and keeps both sides of any that
// both have added to. The caller must hold the lock.
func (r *Repo) MergeNotes(theirs OID) error {
	_, err := r.read("notes", "--ref="+NotesRef, "merge", "--quiet", "--strategy=union", string(theirs))
	return err
}
