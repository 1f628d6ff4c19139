package policy

import (
	"slices"
	"strings"

	"gitpf/internal/story"
)

func readTandem(f field) *story.Tandem {
	// A partner that is only consulted watches nothing, and git pf consult needs no entry.
	if !f.given() || strings.EqualFold(f.get("mode").asText(), "consultation") {
		return nil
	}
	tandem := story.Tandem{Partner: f.get("partner").asKeyword()}
	for _, item := range f.get("scope").each() {
		item.text = strings.ReplaceAll(item.text, "_", "-")
		scope := story.Watch(item.asOneOf(string(story.FileWatch), string(story.ToolWatch), string(story.ContextWatch)))
		if !slices.Contains(tandem.Scopes, scope) {
			tandem.Scopes = append(tandem.Scopes, scope)
		}
	}
	if tandem.Scopes == nil {
		tandem.Scopes = []story.Watch{story.FileWatch}
	}
	return &tandem
}
