package project

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// mostLoose is the number of loose ledgers past which one listing is quicker than asking for each.
const mostLoose = 512

// A Key picks stories out of thousands: a kind of key, and a value after it.
type Key string

// The kinds of key.
const (
	// A story has its id and its former ids, in lower case.
	byName Key = "n "
	// A story's branch is either its own or shared.
	byOwnBranch    Key = "b "
	bySharedBranch Key = "s "
	byOpenBranch   Key = "o "
	byPaths        Key = "p "
	// Only the file has this one: an open story's place, from the end of the Board.
	byPlace Key = "e "
)

// Named finds the stories that have or had an id, in any case.
func Named(id string) Key { return byName + Key(strings.ToLower(id)) }

// OnBranch finds the stories that work on a branch, or did.
func OnBranch(branch string) []Key {
	return []Key{byOwnBranch + Key(branch), bySharedBranch + Key(branch)}
}

// Approving finds the stories with these ApprovedPaths.
func Approving(paths string) Key { return byPaths + Key(paths) }

func keysOf(s story.Summary) []Key {
	keys := []Key{Named(s.Story), Approving(s.ApprovedPaths)}
	for _, id := range s.Formerly {
		keys = append(keys, Named(id))
	}
	if s.Shared {
		keys = append(keys, bySharedBranch+Key(s.Branch))
	} else if s.Branch != "" {
		keys = append(keys, byOwnBranch+Key(s.Branch))
	}
	if s.Status == story.Open {
		keys = append(keys, byOpenBranch+Key(s.Branch))
	}
	return keys
}

// Roster finds stories without reading the others.
type Roster struct {
	project *Project
	// packed may be wrong about the live stories, which are read anew each time. One that is gone has no Story.
	packed   rosterFile
	live     map[string]*story.Summary
	liveWith map[Key][]string
}

// RosterOf holds the stories of a board.
func RosterOf(board []story.Summary) *Roster {
	r := &Roster{live: make(map[string]*story.Summary, len(board)), liveWith: make(map[Key][]string, len(board))}
	for i := range board {
		r.addLive(board[i].Story, &board[i])
	}
	return r
}

// Roster is for several searches. The caller must Close it.
func (p *Project) Roster() (*Roster, error) {
	files, known := p.Repo.RefFiles(story.RefPrefix)
	if !known || files.Packed == "" || len(files.Loose) > mostLoose {
		board, err := p.Board()
		return RosterOf(board), err
	}
	r := RosterOf(nil)
	r.project = p
	var err error
	if r.packed, err = p.openRoster(files); err != nil {
		return nil, err
	}
	for _, ref := range Union(files.Loose, r.packed.unsettled) {
		id := strings.TrimPrefix(ref, story.RefPrefix)
		summary, err := r.read(id)
		if err != nil {
			r.Close()
			return nil, err
		}
		r.addLive(id, &summary)
	}
	return r, nil
}

// Close lets the roster's file go.
func (r *Roster) Close() { r.packed.close() }

func (r *Roster) addLive(id string, summary *story.Summary) {
	if r.live[id] = summary; summary.Story != "" {
		for _, key := range keysOf(*summary) {
			r.liveWith[key] = append(r.liveWith[key], id)
		}
	}
}

func (r *Roster) read(id string) (story.Summary, error) {
	if summary, isLive := r.live[id]; isLive {
		return *summary, nil
	}
	tip, err := r.project.Store.Tip(story.Ref(id))
	if errors.Is(err, gitstate.ErrNotFound) {
		return story.Summary{}, nil
	} else if err != nil {
		return story.Summary{}, err
	}
	summary, err := r.project.summarize(tip)
	if Unreadable(err) {
		err = nil
	}
	return summary, err
}

// settled yields the keys that begin with a prefix, each with a story that is not live.
func (r *Roster) settled(prefix Key) iter.Seq2[Key, string] {
	return func(yield func(Key, string) bool) {
		for key, id := range r.packed.from(prefix) {
			if _, isLive := r.live[id]; !isLive && !yield(key, id) {
				return
			}
		}
	}
}

// all yields each key of a kind, with a story that has it.
func (r *Roster) all(kind Key) iter.Seq2[Key, string] {
	return func(yield func(Key, string) bool) {
		for key, ids := range r.liveWith {
			for _, id := range ids {
				if strings.HasPrefix(string(key), string(kind)) && !yield(key, id) {
					return
				}
			}
		}
		r.settled(kind)(yield)
	}
}

// With sums up the stories that have any of the keys, in the order of the Board.
func (r *Roster) With(keys ...Key) ([]story.Summary, error) {
	ids := map[string]bool{}
	for _, key := range keys {
		for _, id := range r.liveWith[key] {
			ids[id] = true
		}
		for _, id := range r.settled(key + keyEnd) {
			ids[id] = true
		}
	}
	var found []story.Summary
	for _, id := range slices.SortedFunc(maps.Keys(ids), func(a, b string) int { return cmp.Or(story.CompareIDs(a, b), strings.Compare(a, b)) }) {
		summary, err := r.read(id)
		if err != nil {
			return nil, err
		} else if summary.Story != "" {
			found = append(found, summary)
		}
	}
	return found, nil
}

// ApprovedPaths yields those of every story.
func (r *Roster) ApprovedPaths() iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range r.all(byPaths) {
			if !yield(string(key[len(byPaths):])) {
				return
			}
		}
	}
}

// IsEmpty reports whether there is no story.
func (r *Roster) IsEmpty() bool {
	for range r.all(byName) {
		return false
	}
	return true
}

// lastOpen is the id of the open story that comes last on the Board, or "".
func (r *Roster) lastOpen() (last string) {
	for _, last = range r.settled(byPlace) {
		break
	}
	for id, summary := range r.live {
		if summary.Status == story.Open && story.CompareIDs(id, last) > 0 {
			last = id
		}
	}
	return last
}

// StoriesWith is one search of the Roster.
func (p *Project) StoriesWith(keys ...Key) ([]story.Summary, error) {
	roster, err := p.Roster()
	if err != nil {
		return nil, err
	}
	defer roster.Close()
	return roster.With(keys...)
}
