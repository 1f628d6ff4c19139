package inspect

import (
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// Quote fills in the lines of a proof's expectations, where this clone has their blobs. tested may be nil.
func Quote(repo *gitstate.Repo, tested *story.Tested) {
	if tested == nil {
		return
	}
	for i := range tested.Expectations {
		quote(repo, &tested.Expectations[i].Old)
		quote(repo, &tested.Expectations[i].New)
	}
}

func quote(repo *gitstate.Repo, excerpt *story.Excerpt) {
	const shown = 8
	if excerpt.Text = nil; !excerpt.Blob.Valid() {
		return
	}
	data, _ := repo.Blob(string(excerpt.Blob), verify.MaxFileSize) // Without it, the place is still shown.
	number := 0
	for line := range strings.Lines(string(text.UTF8(data))) {
		if number++; number >= excerpt.First && number <= excerpt.Last && len(excerpt.Text) < shown {
			excerpt.Text = append(excerpt.Text, strings.TrimSpace(line))
		}
	}
}
