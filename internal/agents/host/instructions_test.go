package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/internal/testkit"
)

func TestSectionLeavesTheRestAlone(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"# Rules", "\n", "\r\n", " ", "caf\xe9", "<!-- other -->"}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		original := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + strings.Join(pieces.Draw(t, "text"), "")
		installed, err := withSection([]byte(original), true)
		testkit.NoError(t, err)
		again, err := withSection([]byte(strings.Replace(string(installed), "## git pf", "## older", 1)), true)
		testkit.NoError(t, err)
		restored, err := withSection(installed, false)
		testkit.NoError(t, err)
		if string(restored) != original || string(again) != string(installed) || !strings.HasPrefix(string(installed), original) || !strings.Contains(string(installed), sectionEnd) {
			t.Fatalf("original %q\ninstalled %q\nagain %q\nrestored %q", original, installed, again, restored)
		}
	})
}

func TestSectionAmidText(t *testing.T) {
	left, err := withSection([]byte("a\n\n"+section+"\n\nb\n"), false)
	testkit.NoError(t, err)
	same(t, "left", string(left), "a\n\nb\n")
	for _, broken := range []string{sectionStart, sectionEnd + "\n" + sectionStart, section + "\n" + section} {
		if _, err := withSection([]byte("a\n"+broken), false); err == nil || !strings.Contains(err.Error(), "AGENTS.md:2") {
			t.Errorf("%q: got %v", broken, err)
		}
	}
}

func TestSectionGoesThroughALink(t *testing.T) {
	for _, original := range []string{"", "# Rules\n"} {
		root := t.TempDir()
		target := filepath.Join(root, "CLAUDE.md")
		testkit.NoError(t, os.WriteFile(target, []byte(original), 0o666))
		if err := os.Symlink("CLAUDE.md", filepath.Join(root, instructionsFile)); err != nil {
			t.Skipf("no links here: %v", err)
		}
		_, err := SetInstructions(root, true)
		testkit.NoError(t, err)
		same(t, "written through", strings.Contains(read(t, target), section), true)
		_, err = SetInstructions(root, false)
		testkit.NoError(t, err)
		same(t, "restored", read(t, filepath.Join(root, instructionsFile)), original)
	}
}
