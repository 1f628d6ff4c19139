// Package branching decides where a story's work lives and how it lands:
// branch names, the story's change, and whether two changes are the same.
package branching

import (
	"fmt"
	"strings"

	"github.com/gosimple/slug"

	"gitpf/gitstate"
)

// StoryTemplate names a story's own branch.
const StoryTemplate = "feature/{story}-{slug}"

const maxSlug = 40

// Names holds what a branch template can refer to.
type Names struct {
	Story string
	// Title is made into {slug}.
	Title string
}

// Name fills a template in.
func Name(template string, names Names) (string, error) {
	name := strings.NewReplacer("{story}", names.Story, "{slug}", Slug(names.Title)).Replace(template)
	if !gitstate.ValidBranch(name) {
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
