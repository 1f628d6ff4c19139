// Package sessions remembers the agent sessions of one clone, in files that git never publishes.
package sessions

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitpf/gitstate"
)

// Lifetime is how long a session may be silent before it counts as dead.
const Lifetime = 24 * time.Hour

// Session is what the hooks know of one conversation.
type Session struct {
	ID         string    `json:"id"`
	Host       string    `json:"host"`
	Root       string    `json:"root"`
	Transcript string    `json:"transcript,omitempty"`
	Model      string    `json:"model,omitempty"`
	Seen       time.Time `json:"seen"`
	Welcomed   bool      `json:"welcomed,omitempty"`
	// Hooked means that the hook in the host's settings has run, so that the plugin can leave events to it.
	Hooked bool `json:"hooked,omitempty"`
	// Visited is the work tree in which the main agent was before Root.
	Visited string `json:"visited,omitempty"`
	// Window is the size of the context that the host last stated.
	Window int `json:"window,omitempty"`
	// Reviewer names the reviewer subagent, if the session is sure to have it.
	Reviewer string `json:"reviewer,omitempty"`
	// RolePrefix stands before a role's name in the session's commands.
	RolePrefix string `json:"role_prefix,omitempty"`
	// Found is the story's place when the session first met it.
	Found Place `json:"found,omitzero"`
	// WarnedAt is the context use, in percent, of the last warning.
	WarnedAt int `json:"warned_at,omitempty"`
	// Returns counts how often in a row it was sent back to work, at ReturnedAt.
	Returns    int   `json:"returns,omitempty"`
	ReturnedAt Place `json:"returned_at,omitzero"`
}

// Place tells one stay of a story in a phase from the next.
type Place struct {
	Story      string `json:"story"`
	Phase      string `json:"phase"`
	Rejections int    `json:"rejections,omitempty"`
}

// IsDead reports whether neither a hook nor the transcript has shown life for a Lifetime.
func (s Session) IsDead() bool {
	if time.Since(s.Seen) < Lifetime {
		return false
	}
	info, err := os.Stat(s.Transcript)
	return err != nil || time.Since(info.ModTime()) >= Lifetime
}

// Store holds the sessions of a repository.
type Store struct{ repo *gitstate.Repo }

// Of returns a repository's store.
func Of(repo *gitstate.Repo) Store { return Store{repo} }

// fileName keeps a host's text out of paths.
func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:16]) + ".json"
}

func (s Store) path(id string) string { return s.repo.LocalPath("sessions", fileName(id)) }

// Get returns a session. One that is unknown or unreadable has only its id.
func (s Store) Get(id string) Session {
	if session, found := read[Session](s.path(id)); found {
		return session
	}
	return Session{ID: id}
}

// Save stores a session.
func (s Store) Save(session Session) error { return write(s.path(session.ID), session) }

// Remove forgets a session.
func (s Store) Remove(id string) error {
	_ = os.RemoveAll(s.reviewersPath(id)) // What stays is never read again.
	if err := os.Remove(s.path(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// All lists the sessions, the last seen first.
func (s Store) All() []Session {
	dir := s.repo.LocalPath("sessions")
	entries, _ := os.ReadDir(dir)
	var all []Session
	for _, entry := range entries {
		if session, found := read[Session](filepath.Join(dir, entry.Name())); found && fileName(session.ID) == entry.Name() {
			all = append(all, session)
		}
	}
	slices.SortFunc(all, func(a, b Session) int { return b.Seen.Compare(a.Seen) })
	return all
}

func read[T any](path string) (value T, found bool) {
	data, err := os.ReadFile(path)
	return value, err == nil && json.Unmarshal(data, &value) == nil
}

func write[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return gitstate.WriteLocal(path, data)
}
