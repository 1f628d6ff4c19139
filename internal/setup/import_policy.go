package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/imports"
	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// ImportedSetting is a key that an import added to the config.
type ImportedSetting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// importPolicy adds the sources' settings and files to .pf/, and changes nothing that is there.
func importPolicy(p *project.Project, sources []imports.Source, result *Imported) error {
	root, err := os.OpenRoot(p.Repo.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	own, err := text.Read(root.FS(), policy.ConfigPath, policy.MaxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	config := own
	if result.NeedsInit {
		head, err := p.Repo.Head()
		if err != nil {
			return err
		}
		if config, err = draftConfig(p, nil, InitRequest{}, head, &Setup{}); err != nil {
			return err
		}
	}
	var files []peers.File
	for _, source := range sources {
		config = result.adoptSettings(config, own, source.Settings)
		files = append(files, source.Policy...)
	}
	files = result.newPolicyFiles(root, files)
	if len(result.Settings) > 0 || result.NeedsInit && len(files) > 0 {
		files = append(files, peers.File{Path: policy.ConfigPath, Data: config})
	}
	if result.DryRun || len(files) == 0 {
		return nil
	}
	before, err := p.Repo.Status()
	if err != nil {
		return err
	}
	var written []string
	for _, file := range files {
		if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
			return err
		}
		// Opening it through the root refuses a link that leads out of the work tree.
		if _, err := root.Stat(file.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := gitstate.ReplaceFile(filepath.Join(p.Repo.Root, file.Path), file.Data, 0o666); err != nil {
			return err
		}
		written = append(written, file.Path)
	}
	return commitPolicy(p, "import settings into git pf", written, before)
}

func (r *Imported) adoptSettings(config, own []byte, settings []peers.Setting) []byte {
	for _, setting := range settings {
		if at := slices.IndexFunc(r.Settings, func(s ImportedSetting) bool { return s.Key == setting.Key }); at >= 0 {
			if r.Settings[at].Value != setting.Value {
				r.Leave(setting.Source, "%s: %s is not set: another file gave %s", setting.Key, setting.Value, r.Settings[at].Value)
			}
			continue
		}
		changed, err := policy.Adopt(config, own, setting.Key, setting.Value)
		if err != nil {
			r.Leave(setting.Source, "%s: %s is not set: %v", setting.Key, setting.Value, err)
		} else if !bytes.Equal(changed, config) {
			config, r.Settings = changed, append(r.Settings, ImportedSetting{setting.Key, setting.Value})
		}
	}
	return config
}

// newPolicyFiles leaves out what exists, and any workflow that would keep the project's from loading.
func (r *Imported) newPolicyFiles(root *os.Root, files []peers.File) []peers.File {
	workflows := workflowsOnDisk(root)
	var fresh []peers.File
	for _, file := range files {
		_, err := root.Lstat(file.Path)
		switch {
		case !fs.ValidPath(file.Path) || !strings.HasPrefix(file.Path, path.Dir(policy.ConfigPath)+"/") || file.Path == policy.ConfigPath:
			r.Leave(file.Path, "this is no place for a policy file")
		case slices.ContainsFunc(r.Policy, func(taken string) bool { return strings.EqualFold(taken, file.Path) }):
			r.Leave(file.Path, "an earlier file has this name")
		case errors.Is(err, fs.ErrNotExist):
			with := append(slices.Clip(workflows), policy.File(file))
			if err := checkImported(with, file.Path); err != nil {
				r.Leave(file.Path, "it is not written: %v", err)
				continue
			}
			workflows, fresh, r.Policy = with, append(fresh, file), append(r.Policy, file.Path)
		default:
			if there, _ := text.Read(root.FS(), file.Path, peers.MaxFile); !bytes.Equal(there, file.Data) {
				r.Leave(file.Path, "the project has its own file, which stays")
			}
		}
	}
	return fresh
}

func workflowsOnDisk(root *os.Root) []policy.File {
	var files []policy.File
	// What cannot be read here is no reason to refuse another file.
	_ = fs.WalkDir(root.FS(), policy.WorkflowsDir, func(name string, _ fs.DirEntry, _ error) error {
		if data, err := text.Read(root.FS(), name, policy.MaxFile); err == nil {
			files = append(files, policy.File{Path: name, Data: data})
		}
		return nil
	})
	return files
}

// checkImported refuses a workflow that takes a built-in's name and drops one of its gates, since the import commits it unread.
func checkImported(files []policy.File, path string) error {
	catalog, err := policy.LoadWorkflows(files)
	if err != nil {
		return err
	}
	builtIn, err := policy.LoadWorkflows(nil)
	for _, replaced := range builtIn.All() {
		now, _ := catalog.Get(replaced.Name)
		for _, kind := range []story.GateKind{story.TestsFail, story.TestsPass, story.Approval} {
			if now.Source == path && replaced.Has(kind) && !now.Has(kind) {
				return fmt.Errorf("it would replace the built-in %s, and lacks its gate %s", replaced.Name, kind)
			}
		}
	}
	return err
}
