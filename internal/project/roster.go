package project

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// mostLoose is the number of loose ledgers past which one listing is quicker than asking for each.
const mostLoose = 512

// A Glance is the little that it takes to pick a story out of thousands.
type Glance struct {
	ID, Branch   string
	open, shared bool
	// formerly has spaces between its ids.
	Formerly      string
	ApprovedPaths string
}

func glanceAt(s story.Summary) Glance {
	return Glance{
		ID: s.Story, Branch: s.Branch, open: s.Status == story.Open, shared: s.Shared,
		Formerly: strings.Join(s.Formerly, " "), ApprovedPaths: s.ApprovedPaths,
	}
}

// The roster has a stamp, a line of the stories that must be read anew each time, and a
// line for each of the others. It is a view of the packed refs, and goes with them.
type roster struct {
	stamp, unsettled, lines string
}

// StoriesWhere is Board for the stories that match, without reading the others. It asks match once of every story.
func (p *Project) StoriesWhere(match func(Glance) bool) ([]story.Summary, error) {
	files, known := p.Repo.RefFiles(story.RefPrefix)
	if !known || files.Packed == "" || len(files.Loose) > mostLoose {
		board, err := p.Board()
		return slices.DeleteFunc(board, func(s story.Summary) bool { return !match(glanceAt(s)) }), err
	}
	listed, err := p.roster(files)
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	for _, ref := range slices.Concat(files.Loose, strings.Fields(listed.unsettled)) {
		live[strings.TrimPrefix(ref, story.RefPrefix)] = true
	}
	var found []story.Summary
	read := func(id string, wanted bool) error {
		tip, err := p.Store.Tip(story.Ref(id))
		if errors.Is(err, gitstate.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		summary, err := p.summarize(tip)
		if err != nil && !Unreadable(err) {
			return err
		}
		if wanted || match(glanceAt(summary)) {
			found = append(found, summary)
		}
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(live)) {
		if err := read(id, false); err != nil {
			return nil, err
		}
	}
	for g := range listed.glances() {
		if live[g.ID] || !match(g) {
			continue
		}
		if err := read(g.ID, true); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(found, func(a, b story.Summary) int { return story.CompareIDs(a.Story, b.Story) })
	return found, nil
}

func (g Glance) line() string {
	flags := ""
	if g.open {
		flags += "o"
	}
	if g.shared {
		flags += "s"
	}
	return strings.TrimRight(strings.Join([]string{g.ID, g.Branch, g.Formerly, g.ApprovedPaths, flags}, "\t"), "\t") + "\n"
}

func (r roster) glances() iter.Seq[Glance] {
	return func(yield func(Glance) bool) {
		for line := range strings.Lines(r.lines) {
			id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			g := Glance{ID: id}
			if rest != "" {
				g.Branch, rest, _ = strings.Cut(rest, "\t")
				g.Formerly, rest, _ = strings.Cut(rest, "\t")
				g.ApprovedPaths, rest, _ = strings.Cut(rest, "\t")
				g.open, g.shared = strings.Contains(rest, "o"), strings.Contains(rest, "s")
			}
			if !yield(g) {
				return
			}
		}
	}
}

const rosterEnd = "\x00"

// roster reads the stored roster, or draws it up again if the packed refs or the doubts have changed.
func (p *Project) roster(files gitstate.RefFiles) (roster, error) {
	doubts, _ := os.ReadFile(doubtedPath(p.Repo))
	stamp := fmt.Sprint(story.Format, " ", files.Packed, " ", len(doubts))
	path := p.Repo.LocalPath("roster")
	stored, _ := os.ReadFile(path)
	if text, whole := strings.CutSuffix(string(stored), rosterEnd); whole {
		if parts := strings.SplitN(text, "\n", 3); len(parts) == 3 && parts[0] == stamp {
			return roster{parts[0], parts[1], parts[2]}, nil
		}
	}
	board, err := p.Board()
	if err != nil {
		return roster{}, err
	}
	fresh := drawRoster(stamp, board, files.Loose)
	if after, known := p.Repo.RefFiles(story.RefPrefix); known && after.Packed == files.Packed && slices.Equal(after.Loose, files.Loose) {
		_ = gitstate.WriteLocal(path, []byte(fresh.stamp+"\n"+fresh.unsettled+"\n"+fresh.lines+rosterEnd)) // It only saves the next search.
	}
	return fresh, nil
}

func drawRoster(stamp string, board []story.Summary, loose []string) roster {
	unsettled := slices.Clone(loose)
	var lines strings.Builder
	for _, summary := range board {
		switch g := glanceAt(summary); {
		// Damage may mend while its ref stays, as when missing objects arrive.
		case summary.Status == story.Damaged || strings.ContainsAny(g.Branch+g.ApprovedPaths, "\t\n"):
			unsettled = append(unsettled, story.Ref(g.ID))
		default:
			lines.WriteString(g.line())
		}
	}
	return roster{stamp, strings.Join(unsettled, " "), lines.String()}
}
