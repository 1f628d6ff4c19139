package policy

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// Signers returns the allowed-signers file that a policy names, from the same commit, or nil.
func Signers(repo *gitstate.Repo, config Config, source gitstate.OID) ([]byte, error) {
	if lines := config.Review.SignerLines; len(lines) > 0 || config.Review.Signers == "" {
		var file []byte
		for _, line := range lines {
			file = append(file, line+"\n"...)
		}
		return file, nil
	}
	file, err := repo.Blob(gitstate.FileName(source, config.Review.Signers), MaxBlob)
	if err != nil {
		return nil, refusal.CannotCheck("BAD_POLICY", "review.signers names %s, which cannot be read: %v", config.Review.Signers, err).
			WithFix("commit that file on the target")
	}
	return []byte(text.Decode(file) + "\n"), nil
}

// MaxBlob is above the policy package's own limit, which has the better message.
const MaxBlob = 4 << 20

// CodeNotInitialized is the code of NotInitialized.
const CodeNotInitialized = "NOT_INITIALIZED"

// NotInitialized refuses a project that has no policy.
func NotInitialized() error {
	return refusal.New(CodeNotInitialized, "%s is not committed here", ConfigPath).WithFix("git pf init")
}

// ConfigAt gives gitstate.ErrNotFound if the commit has no config.
func ConfigAt(repo *gitstate.Repo, commit string) (Config, []string, error) {
	data, err := repo.Blob(commit+":"+ConfigPath, MaxBlob)
	if err != nil {
		return Config{}, nil, err
	}
	return ParseConfig(data)
}

// OnDisk reads the config as it is on disk, committed or not.
func OnDisk(repo *gitstate.Repo) (Config, []string, error) {
	data, err := text.ReadFile(filepath.Join(repo.Root, ConfigPath), MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil, NotInitialized()
	} else if err != nil {
		return Config{}, nil, err
	}
	return ParseConfig(data)
}

// CatalogAt reads the workflows of a commit, with the built-in ones.
func CatalogAt(repo *gitstate.Repo, commit gitstate.OID) (Catalog, error) {
	files, err := WorkflowFiles(repo, commit)
	if err != nil {
		return Catalog{}, err
	}
	return LoadWorkflows(files)
}

// WorkflowFiles reads a commit's workflow files, and parses none.
func WorkflowFiles(repo *gitstate.Repo, commit gitstate.OID) ([]File, error) {
	entries, err := repo.Files(commit, WorkflowsDir)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		if !entry.IsRegular() || !isYAML(entry.Path) {
			continue
		}
		data, err := repo.Blob(string(entry.ID), MaxBlob)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Path: entry.Path, Data: data})
	}
	return files, nil
}

// WorkflowsOnDisk reads the workflows as they are on disk, so that one can be checked while it is written.
func WorkflowsOnDisk(repo *gitstate.Repo) (Catalog, error) {
	var files []File
	root := os.DirFS(repo.Root)
	err := fs.WalkDir(root, WorkflowsDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isYAML(name) {
			return err
		}
		data, err := text.Read(root, name, MaxFile)
		files = append(files, File{Path: name, Data: data})
		return err
	})
	if err != nil && repo.Root != "" && !errors.Is(err, fs.ErrNotExist) {
		return Catalog{}, err
	}
	return LoadWorkflows(files)
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

// Rules reports whether a path is one that the gates follow.
func Rules(name string) bool {
	return name == ConfigPath || strings.HasPrefix(name, WorkflowsDir+"/")
}

// Local is for settings that guard nothing, and must not stop a command.
func Local(repo *gitstate.Repo) Config {
	if config, _, err := OnDisk(repo); err == nil && repo.Root != "" {
		return config
	}
	config, _ := ConfigOrDefault(repo, "HEAD")
	return config
}

// ConfigOrDefault gives the defaults for a commit that has no policy.
func ConfigOrDefault(repo *gitstate.Repo, commit gitstate.OID) (Config, error) {
	config, _, err := ConfigAt(repo, string(commit))
	if errors.Is(err, gitstate.ErrNotFound) {
		config, _, err = ParseConfig(nil)
	}
	return config, err
}
