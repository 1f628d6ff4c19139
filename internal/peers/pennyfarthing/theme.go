package pennyfarthing

import (
	"path"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
)

// ThemeDirs are where Pennyfarthing keeps themes in a project: the project's own, then its stock.
func ThemeDirs() []string {
	return []string{".claude/pennyfarthing/themes", Home + "/personas/themes"}
}

// readTheme carries over the chosen theme alone, since the stock has dozens.
func (r *reader) readTheme() {
	theme := strings.Trim(r.ValueOf(themeKey), `"`)
	for _, name := range r.list("*.y*ml", ThemeDirs()...) {
		if !strings.EqualFold(stem(name), theme) {
			continue
		}
		if file, ok := r.Load(r.fsys, name); ok {
			if _, err := policy.ParseTheme(name, file.Data); err != nil {
				r.Leave(name, 0, "%v", err)
			} else {
				r.Policy = append(r.Policy, peers.File{Path: path.Join(policy.ThemesDir, path.Base(name)), Data: file.Data})
			}
		}
		return
	}
}
