// Package tandem shows a partner what the phase's owner does.
package tandem

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

const (
	// A scope stops adding to an answer at share bytes, and the rest comes with the next. No item is over maxItem.
	share, maxItem = 3000, 4000
	pollInterval   = 500 * time.Millisecond
)

// Sight is one new thing: a file's diff, a tool call or an event.
type Sight struct {
	Scope story.Watch `json:"scope"`
	Text  string      `json:"text"`
}

// seen is how far the partner has got.
type seen struct {
	// Files holds each path's size and time.
	Files    map[string]string `json:"files"`
	LogBytes int64             `json:"log_bytes"`
	Events   int               `json:"events"`
}

type watcher struct {
	sessions.Pairing
	project *project.Project
	store   sessions.Store
	seen    seen
}

// Over tells a partner to stop.
func Over() error {
	return refusal.New("TANDEM_OVER", "no tandem is under way in this work tree").WithFix("stop watching, and end your turn; git pf run starts a phase's partner")
}

// Watch waits for something that the partner has not seen. It returns nothing if patience runs out first.
func Watch(ctx context.Context, p *project.Project, patience time.Duration) ([]Sight, error) {
	w := watcher{project: p, store: sessions.Of(p.Repo), seen: seen{Files: map[string]string{}}}
	path := w.store.PairingPath("seen.json")
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &w.seen)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; {
		var watching bool
		if w.Pairing, watching = w.store.Pairing(); !watching {
			return nil, Over()
		}
		// Each thing is shown once, so another reader would take it from the partner.
		if os.Getenv(sessions.Variable) != w.Session {
			return nil, refusal.New("NOT_THE_PARTNER", "the watch is for %s, the phase's partner", w.Agent).WithFix("git pf status")
		}
		sights, err := w.look()
		if err != nil {
			return nil, err
		}
		if len(sights) > 0 || !time.Now().Before(deadline) {
			data, err := json.Marshal(w.seen)
			return sights, errors.Join(err, gitstate.WriteLocal(path, data))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(pollInterval, time.Until(deadline))):
		}
	}
}

func (w *watcher) look() ([]Sight, error) {
	w.project.Repo.Refresh()
	sights := []Sight{}
	for _, scope := range w.Scopes {
		size := 0
		show := func(text string) (more bool) {
			if len(text) > maxItem {
				text = strings.ToValidUTF8(text[:maxItem], "") + "\n(cut short: read the file for the rest)"
			}
			sights, size = append(sights, Sight{scope, text}), size+len(text)+len(scope)
			return size < share
		}
		var err error
		switch scope {
		case story.FileWatch:
			err = w.files(show)
		case story.ToolWatch:
			err = w.calls(show)
		case story.ContextWatch:
			err = w.events(show)
		}
		if err != nil {
			return nil, err
		}
	}
	return sights, nil
}

func (w *watcher) events(show func(string) bool) error {
	state, err := w.project.Story(w.Story)
	for w.seen.Events = max(w.seen.Events, w.Events); w.seen.Events < len(state.Events); {
		event := state.Events[w.seen.Events]
		w.seen.Events++
		if !show(strings.TrimSuffix(event.Headline()+": "+commits.Shorten(event.Text, 1000), ": ")) {
			break
		}
	}
	return err
}
