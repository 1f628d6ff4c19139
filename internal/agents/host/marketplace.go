package host

import (
	_ "embed" // for the plugin's script
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strings"
)

const (
	pluginName     = "git-pf"
	pluginReviewer = pluginName + ":" + ReviewerName
	pluginPurpose  = "Holds an agent to tests that are run, not claimed: hooks, role commands and a read-only reviewer. Needs the program git-pf."
	// PluginDir holds Claude Code's plugin, in this repository.
	PluginDir = "plugin"
)

//go:embed plugin/claude.sh
var claudeScript string

func fromPlugin() bool { return os.Getenv("GIT_PF_PLUGIN") != "" }

// RolePrefix stands before a role's name in the commands of a session that starts now. A plugin's answer only to their full name.
func (h Host) RolePrefix() string {
	if fromPlugin() {
		return "/" + pluginName + ":pf-"
	}
	return strings.TrimSuffix(h.Call(), "dev")
}

func deliveryOf(event string) Delivery {
	if !fromPlugin() {
		return BySettings
	}
	if root := os.Getenv("CLAUDE_PROJECT_DIR"); root != "" && claudeSettings().isHooked(root, event) {
		return ByPluginToo
	}
	return ByPlugin
}

// Marketplace gives the files of Claude Code's plugin, and of the marketplace that lists it, by their paths in this repository.
func Marketplace(roles []string) map[string]string {
	type owner struct {
		Name string `json:"name"`
	}
	type entry struct {
		Name        string  `json:"name"`
		Description string  `json:"description"`
		Author      owner   `json:"author,omitzero"`
		Owner       owner   `json:"owner,omitzero"`
		Source      string  `json:"source,omitempty"`
		Plugins     []entry `json:"plugins,omitempty"`
	}
	var hooks struct {
		Events map[string][]group `json:"hooks"`
	}
	hooks.Events = map[string][]group{}
	for _, event := range claudeEvents() {
		call := claudeSettings().entry(event.moment)
		call.Type, call.Command = "command", fmt.Sprintf(`sh "${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh" %s`, event.name)
		hooks.Events[event.name] = []group{{Hooks: []hook{call}}}
	}
	h, us := claude(), owner{"git pf"}
	files := map[string]string{
		".claude-plugin/marketplace.json": indented(entry{
			Name: pluginName, Description: "The plugin of git pf.", Owner: us, Plugins: []entry{{Name: pluginName, Description: pluginPurpose, Source: "./" + PluginDir}},
		}),
		PluginDir + "/.claude-plugin/plugin.json": indented(entry{Name: pluginName, Description: pluginPurpose, Author: us}),
		PluginDir + "/hooks/hooks.json":           indented(hooks),
		PluginDir + "/hooks/hook.sh":              strings.ReplaceAll(claudeScript, "\r\n", "\n"),
	}
	inPlugin := func(installed string) string { return path.Join(PluginDir, strings.TrimPrefix(installed, ".claude/")) }
	files[inPlugin(h.reviewer.file.path)] = h.reviewer.text()
	for _, role := range roles {
		files[inPlugin(strings.Replace(h.commands.path, "*", role, 1))] = h.commands.text(role)
	}
	return files
}

func indented[T any](value T) string {
	data, _ := json.MarshalIndent(value, "", "  ") // It holds only text and numbers.
	return string(data) + "\n"
}
