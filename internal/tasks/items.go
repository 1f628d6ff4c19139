package tasks

import (
	"crypto/rand"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

func newItem(text string) story.Item {
	return story.Item{Key: story.KeyOf(rand.Text()), Text: strings.TrimSpace(text)}
}

// Pick finds a task or checkpoint by its id. what is the command that lists them.
func Pick[T interface{ Is(id string) bool }](items []T, id, what string) (found T, err error) {
	for _, item := range items {
		if item.Is(id) {
			return item, nil
		}
	}
	return found, refusal.New("UNKNOWN_"+strings.ToUpper(what), "there is no %s %.40q", what, id).WithFix("git pf %s list", what)
}
