package host

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.NoError(t, err)
	return string(text)
}

func p(t *testing.T, h Host, text string) (root, path string) {
	root = t.TempDir()
	path = filepath.Join(root, h.hooks.file())
	testkit.NoError(t, replaceFile(path, []byte(text)))
	return root, path
}

func changed(t *testing.T, action func(string) (Change, error), root string) []string {
	t.Helper()
	change, err := action(root)
	testkit.NoError(t, err)
	return change.Files
}

func TestInstallInAnEmptyProject(t *testing.T) {
	for _, h := range all() {
		root, file := t.TempDir(), []string{h.hooks.file()}
		same(t, "guarded", slices.Contains(SettingsPaths(), file[0]), true)
		same(t, "install", changed(t, h.Install, root), file)
		same(t, "again", changed(t, h.Install, root), []string{})
		same(t, "uninstall", changed(t, h.Uninstall, root), file)
		same(t, "again", changed(t, h.Uninstall, root), []string{})
		left, err := os.ReadDir(root)
		testkit.NoError(t, err)
		same(t, h.name+" leaves", len(left), 0)
	}
}

func TestInstalledForm(t *testing.T) {
	for host, want := range map[string]string{
		"claude": `"PreToolUse":[{"hooks":[{"type":"command","command":"git pf agent hook --host claude","timeout":30}]}]`,
		"codex":  `"SessionEnd":[{"hooks":[{"type":"command","command":"git pf agent hook --host codex","timeout":3}]}]`,
		"gemini": `"BeforeTool":[{"hooks":[{"type":"command","command":"git pf agent hook --host gemini","timeout":30000}]}]`,
		"cursor": `"sessionEnd":[{"command":"git pf agent hook --host cursor","timeout":3}]},"version":1}`,
	} {
		text, err := hostNamed(host).hooks.added([]byte("{\r\n\t\"a\": 1\r\n}\r\n"))
		testkit.NoError(t, err)
		compact, err := json.Marshal(json.RawMessage(text))
		testkit.NoError(t, err)
		if !strings.Contains(string(compact), want) {
			t.Errorf("%s: %s", host, compact)
		}
		indented, err := json.MarshalIndent(json.RawMessage(text), "", "\t")
		testkit.NoError(t, err)
		same(t, host+" layout", string(text), strings.ReplaceAll(string(indented)+"\n", "\n", "\r\n"))
	}
}

func TestUninstallGivesTheOriginalBack(t *testing.T) {
	// Each ~ becomes spaces or comments, and each ; may become a trailing comma.
	shapes := []string{
		`{}`, `~{~"a"~:~[1;]~;~}~`, `{~"hooks":{}~;~}`, `{~"hooks":{~"Stop":[]~;~},"z":1}`,
		`{~"hooks":~{~"Stop":[~{"hooks":[]}~,~{"hooks":[{"command":"lint"}]}~;~]~,~"Other":5~;~}~;~}~`,
	}
	gaps := rapid.SampledFrom([]string{"", " ", "\n", "\n\n\t", " // c\n", " // c \n  ", "/* c */", "\n/* c */\n"})
	rapid.Check(t, func(t *rapid.T) {
		original := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark")
		for _, r := range rapid.SampledFrom(shapes).Draw(t, "shape") {
			switch r {
			case '~':
				original += gaps.Draw(t, "gap")
			case ';':
				original += rapid.SampledFrom([]string{"", ","}).Draw(t, "comma")
			default:
				original += string(r)
			}
		}
		original += rapid.SampledFrom([]string{"", "// end"}).Draw(t, "end")
		original = strings.ReplaceAll(original, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		hooks := claude().hooks
		installed, err := hooks.added([]byte(original))
		testkit.NoError(t, err)
		again, err := hooks.added(installed)
		testkit.NoError(t, err)
		restored, err := hooks.removed(installed)
		testkit.NoError(t, err)
		if string(restored) != original || string(again) != string(installed) || strings.Count(string(installed), "git pf") != len(claudeEvents()) {
			t.Fatalf("original %q\nrestored %q\n%s", original, restored, installed)
		}
	})
}

func TestCursorKeepsItsVersion(t *testing.T) {
	for _, original := range []string{"{}", "{\n  \"version\": 1\n}\n", `{"hooks":{"stop":[{"command":"x"}]},"version":1}`} {
		root, path := p(t, cursor(), original)
		changed(t, cursor().Install, root)
		changed(t, cursor().Uninstall, root)
		same(t, "restored", read(t, path), original)
	}
}

func TestOthersInOurGroupStay(t *testing.T) {
	const ours = `{"command":"git pf agent hook --host claude"}`
	root, path := p(t, claude(), `{"hooks":{"Stop":[{"hooks":[// first`+"\n"+ours+`,{"command":"a"},`+ours+`]}]}}`)
	changed(t, claude().Uninstall, root)
	same(t, "left", read(t, path), `{"hooks":{"Stop":[{"hooks":[// first`+"\n"+`{"command":"a"}]}]}}`)
	_, err := hujson.Parse([]byte(read(t, path)))
	testkit.NoError(t, err)
}

func TestLinkAndModeStay(t *testing.T) {
	root, path := p(t, gemini(), `{"a":1}`)
	target := filepath.Join(root, "shared.json")
	testkit.NoError(t, os.Rename(path, target))
	testkit.NoError(t, os.Chmod(target, 0o640))
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("no links here: %v", err)
	}
	changed(t, gemini().Install, root)
	same(t, "written through", strings.Contains(read(t, target), "BeforeTool"), true)
	info, err := os.Stat(target)
	testkit.NoError(t, err)
	same(t, "mode", info.Mode(), 0o640)
}

func TestBrokenAndForeignFilesAreLeftAlone(t *testing.T) {
	for _, c := range []struct{ host, text, want string }{
		{"claude", "{\n\"a\": 1\n\"b\": 2}", ".claude/settings.json: line 3"},
		{"codex", "\n[]", "line 2: the settings are not an object"},
		{"gemini", "{\n\"hooks\": []}", `line 2: "hooks" is not an object`},
		{"cursor", "{\"hooks\": {\n\n\"stop\": {}}}", `line 3: "stop" is not a list`},
		{"claude", strings.Repeat("[", 1<<22), "opening brackets"},
		{"pi", "export default () => {}", "was not written by git pf"},
	} {
		h := hostNamed(c.host)
		root, path := p(t, h, c.text)
		if _, err := h.Install(root); refusal.From(err) == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.host, err, c.want)
		}
		change, _ := h.Uninstall(root)
		same(t, "uninstalled", change.Files, []string{})
		same(t, "text", read(t, path), c.text)
	}
}
