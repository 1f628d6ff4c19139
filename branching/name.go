// Package branching decides where a story's work lives and how it lands:
// branch names, the story's change, and whether two changes are the same.
package branching

import (
	"fmt"
	"strings"

	"github.com/gosimple/slug"

	"gitpf/gitstate"
)

// Strategy says which stories share a branch.
type Strategy string

// With None, stories stay on the branch that is checked out.
const (
	Story     Strategy = "story"
	Phase     Strategy = "phase"
	Milestone Strategy = "milestone"
	None      Strategy = "none"
)

// The default templates, and that of a story which interrupts another.
const (
	StoryTemplate     = "feature/{story}-{slug}"
	PhaseTemplate     = "pf/phase-{phase}-{slug}"
	MilestoneTemplate = "pf/{milestone}-{slug}"
	PatchTemplate     = "patch/{story}-{slug}"
)

const maxSlug = 40

// Names holds what a branch template can refer to.
type Names struct {
	Story string
	// Phase is an epic's id.
	Phase     string
	Milestone string
	// Title is made into {slug}.
	Title string
}

// Name fills a template in.
func Name(template string, names Names) (string, error) {
	name := strings.NewReplacer("{story}", names.Story, "{phase}", Padded(names.Phase), "{milestone}", names.Milestone, "{slug}", Slug(names.Title)).Replace(template)
	if !gitstate.ValidBranch(name) || strings.ContainsAny(name, "{}") {
		return "", fmt.Errorf("the template %q gives %q, which is no valid branch name", template, name)
	}
	return name, nil
}

// Slug makes a short, non-empty ASCII name of any title.
func Slug(title string) string {
	made := slug.Make(title)
	if len(made) > maxSlug {
		cut := strings.LastIndex(made[:maxSlug+1], "-")
		if cut <= 0 {
			cut = maxSlug
		}
		made = made[:cut]
	}
	if made == "" {
		return "work"
	}
	return made
}

// Padded gives an epic's leading number two digits: 2.1 becomes 02.1.
func Padded(id string) string {
	if digits := len(id) - len(strings.TrimLeft(id, "0123456789")); digits == 1 {
		return "0" + id
	}
	return id
}
