package policy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Triggers say which stories a workflow is for.
type Triggers struct {
	Tags  []string `json:"tags,omitempty"`
	Types []string `json:"types,omitempty"`
	// MinPoints and MaxPoints are inclusive; 0 leaves that end open.
	MinPoints int  `json:"min_points,omitempty"`
	MaxPoints int  `json:"max_points,omitempty"`
	Default   bool `json:"default,omitempty"`
}

// Request is what is known of a story when it starts.
type Request struct {
	Workflow, Type string
	Tags           []string
	// Points is 0 when not given.
	Points int
}

// Choose picks a story's workflow: by name, then tags, type, points, then the
// default. because is a short phrase such as "tag bdd" or "3 points".
func (c Catalog) Choose(r Request) (def Definition, because string, err error) {
	if r.Workflow != "" {
		def, err = c.Get(r.Workflow)
		return def, "--workflow", err
	}
	if def, ok := c.best(r, func(t Triggers) bool { return len(t.sharedTags(r)) > 0 }); ok {
		return def, "tag " + oneLine(strings.Join(def.Triggers.sharedTags(r), ", ")), nil
	}
	if def, ok := c.best(r, func(t Triggers) bool { return containsFold(t.Types, r.Type) && t.fits(r.Points) }); ok {
		return def, "type " + oneLine(r.Type), nil
	}
	// A workflow with tags is opted into: its points only limit it.
	bySize := func(t Triggers) bool { return r.Points > 0 && len(t.Tags) == 0 && t.hasRange() && t.fits(r.Points) }
	if def, ok := c.best(r, bySize); ok {
		if r.Points == 1 {
			return def, "1 point", nil
		}
		return def, fmt.Sprintf("%d points", r.Points), nil
	}
	if def, ok := c.best(r, func(t Triggers) bool { return t.Default }); ok {
		return def, "the default", nil
	}
	def, err = c.Get("tdd")
	return def, "the default", err
}

// best settles a tie among the workflows that match; the last resort is the name.
func (c Catalog) best(r Request, matches func(Triggers) bool) (Definition, bool) {
	candidates := slices.DeleteFunc(c.All(), func(d Definition) bool { return !matches(d.Triggers) })
	if len(candidates) == 0 {
		return Definition{}, false
	}
	return slices.MinFunc(candidates, func(a, b Definition) int { return slices.Compare(a.rank(r), b.rank(r)) }), true
}

// rank is lower for the better match.
func (d Definition) rank(r Request) []int {
	prefer := func(holds bool) int {
		if holds {
			return 0
		}
		return 1
	}
	t := d.Triggers
	width := 0
	if r.Points > 0 {
		width = cmp.Or(t.MaxPoints, math.MaxInt) - t.MinPoints
	}
	return []int{
		prefer(d.Source != BuiltIn),
		-len(t.sharedTags(r)),
		prefer(t.fits(r.Points)),
		prefer(containsFold(t.Types, r.Type)),
		width,
		prefer(t.Default),
		len(t.Tags) + len(t.Types),
	}
}

func (t Triggers) sharedTags(r Request) []string {
	return slices.DeleteFunc(slices.Clone(t.Tags), func(tag string) bool { return !containsFold(r.Tags, tag) })
}

func (t Triggers) hasRange() bool { return t.MinPoints > 0 || t.MaxPoints > 0 }

func (t Triggers) fits(points int) bool {
	return points == 0 || t.MinPoints <= points && points <= cmp.Or(t.MaxPoints, math.MaxInt)
}

func containsFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) })
}
