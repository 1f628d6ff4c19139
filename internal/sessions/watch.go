package sessions

import (
	"os"
	"path/filepath"
	"time"

	"gitpf/gitstate"
)

// watchLife is how long git gc spares the objects that a Mark names, by default.
const watchLife = 14 * 24 * time.Hour

// Mark is a work tree at one moment.
type Mark struct {
	// Head is empty on an unborn branch. Tree has the uncommitted and untracked files too.
	Head gitstate.OID `json:"head,omitempty"`
	Tree gitstate.OID `json:"tree,omitempty"`
	// Stash is the newest entry of the stash.
	Stash gitstate.OID `json:"stash,omitempty"`
	// Moves counts the entries of HEAD's reflog, and LastMove is the newest.
	Moves    int               `json:"moves,omitempty"`
	LastMove gitstate.Sighting `json:"last_move,omitzero"`
}

// Span leads from one tree to another.
type Span struct {
	From gitstate.OID `json:"from"`
	To   gitstate.OID `json:"to"`
}

// Watch follows what a session with no story does to one work tree. It outlasts the session, which may be resumed.
type Watch struct {
	Began Mark `json:"began"`
	// Settled is the last content that passed, needed no check, or of which the person was told.
	Settled Mark `json:"settled"`
	// Owed is the last change with which the agent stopped, until one passes.
	Owed Span `json:"owed,omitzero"`
	// InTurn means that Settled was noted when this turn began, and not when the last one ended.
	InTurn bool `json:"in_turn,omitempty"`
	// Returns counts how often a subagent was sent back in this work tree.
	Returns int `json:"returns,omitempty"`
	// SeesTools means that the host reports tool calls, and Acted that one since Settled may have written.
	SeesTools bool `json:"sees_tools,omitempty"`
	Acted     bool `json:"acted,omitempty"`
	// Trouble is what the person was last told about why the work cannot be followed.
	Trouble string `json:"trouble,omitempty"`
}

// Idle reports whether the agent is known to have written nothing since Settled.
func (w Watch) Idle() bool { return w.SeesTools && !w.Acted }

func (s Store) watchPath(id string) string { return s.repo.WorktreePath("watches", fileName(id)) }

// Watch returns a session's watch on this work tree, which is empty if there is none.
func (s Store) Watch(id string) Watch {
	watch, _ := read[Watch](s.watchPath(id))
	return watch
}

// SaveWatch stores a watch.
func (s Store) SaveWatch(id string, watch Watch) error { return write(s.watchPath(id), watch) }

// EndWatch forgets a watch.
func (s Store) EndWatch(id string) { _ = os.Remove(s.watchPath(id)) }

// IsWatched reports whether any session has a watch on this work tree.
func (s Store) IsWatched() bool {
	entries, _ := os.ReadDir(s.repo.WorktreePath("watches"))
	return len(entries) > 0
}

// PruneWatches removes the watches and outcomes that are too old to be of use.
func (s Store) PruneWatches() {
	for _, dir := range []string{s.repo.WorktreePath("watches"), s.repo.WorktreePath("outcomes")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > watchLife {
				_ = os.Remove(filepath.Join(dir, entry.Name())) // The next session tries again.
			}
		}
	}
}
