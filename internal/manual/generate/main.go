// Command generate writes the reference, the man pages, the config's schema and Claude Code's plugin
// into the repository whose root is its argument. It fails, after writing them, if the code has
// an error code, a rule or a variable that no text explains.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"gitpf/internal/agents"
	"gitpf/internal/agents/host"
	"gitpf/internal/cli"
)

const manDir = "man"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: generate ROOT")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// files gives each generated file's content by its path from the root.
func (s *source) files() map[string]string {
	program := cli.Manual()
	all := map[string]string{
		"docs/reference/commands.md": commandsPage(program), "docs/reference/settings.md": s.settingsPage(), "docs/reference/rules.md": s.rulesPage(),
		"docs/reference/errors.md": s.errorsPage(), "docs/reference/json.md": s.jsonPage(program),
		"schema/config.schema.json": schema(), manPath(program): programMan(program),
	}
	for _, command := range program.Commands {
		all[manPath(command)] = commandMan(program, command)
	}
	maps.Copy(all, agents.Marketplace())
	return all
}

// schema is what git pf schema prints.
func schema() string {
	var out strings.Builder
	if cli.Run(cli.Env{Stdout: &out, Stderr: &out}, []string{"schema"}) != 0 {
		panic(out.String())
	}
	return out.String()
}

func write(root string) error {
	program, err := load(root)
	if err != nil {
		return err
	}
	pages, err := filepath.Glob(filepath.Join(root, manDir, "git-pf*.1"))
	if err != nil {
		return err
	}
	for _, page := range pages {
		if err := os.Remove(page); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(filepath.Join(root, host.PluginDir)); err != nil {
		return err
	}
	for path, content := range program.files() {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return errors.Join(program.faults...)
}
