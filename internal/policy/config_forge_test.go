package policy

import (
	"strings"
	"testing"
)

func TestForgeSettings(t *testing.T) {
	config, _, err := ParseConfig([]byte("review: {forge: true}\nforge: {kind: Gitea, url: 'https://git.test:3000/sub'}"))
	if err != nil || !config.Review.Forge || config.Forge != (Forge{"gitea", "https://git.test:3000/sub"}) {
		t.Errorf("got %+v, %v", config.Forge, err)
	}
	if config, _, _ = ParseConfig(nil); config.Review.Forge || config.Forge != (Forge{}) {
		t.Errorf("by default: got %+v", config.Forge)
	}
	for _, address := range []string{"git.test", "ssh://git.test", "https://", "https://me:secret@git.test", "https://git.test/?token=secret"} {
		if _, _, err := ParseConfig([]byte("forge: {url: '" + address + "'}")); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
