package githooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// A hook that was there before ours moves to a folder beside the hooks folder.
// There it has its own name and depth, and links stand in for its neighbours, so
// whatever it works out from its own path still holds, in any language.
const keptSuffix = ".pf-kept"

func keptDir(hooksDir string) string { return hooksDir + keptSuffix }

// keptHook returns the path of the hook that our stub displaced, if any.
func keptHook(hooksDir, hook string) (string, bool) {
	path := filepath.Join(keptDir(hooksDir), hook)
	return path, exists(path) && !isNeighbourLink(hooksDir, hook)
}

// neighbourTarget is where the link for an entry of the hooks folder points. A
// link is copied, so that one to a kept hook finds that hook and not our stub.
func neighbourTarget(hooksDir, name string) string {
	if target, err := os.Readlink(filepath.Join(hooksDir, name)); err == nil {
		return target
	}
	return filepath.Join("..", filepath.Base(hooksDir), name)
}

func isNeighbourLink(hooksDir, name string) bool {
	target, err := os.Readlink(filepath.Join(keptDir(hooksDir), name))
	return err == nil && (target == neighbourTarget(hooksDir, name) || target == filepath.Join("..", filepath.Base(hooksDir), name))
}

// neighbours lists the entries of the hooks folder that a kept hook might use.
func neighbours(hooksDir string) []string {
	var names []string
	for _, name := range entryNames(hooksDir) {
		if !strings.HasSuffix(name, ".sample") {
			names = append(names, name)
		}
	}
	return names
}

// linkNeighbours adds the links that are missing, and returns their paths.
func linkNeighbours(hooksDir string) ([]string, error) {
	var made []string
	for _, name := range neighbours(hooksDir) {
		link, original := filepath.Join(keptDir(hooksDir), name), filepath.Join(hooksDir, name)
		if exists(link) || isStub(original) && !gitstate.IsLink(original) {
			continue
		}
		if err := os.Symlink(neighbourTarget(hooksDir, name), link); err != nil {
			return made, err
		}
		made = append(made, link)
	}
	return made, nil
}

func holdsKeptHooks(hooksDir string) bool {
	return slices.ContainsFunc(entryNames(keptDir(hooksDir)), func(name string) bool {
		return !isNeighbourLink(hooksDir, name)
	})
}

// entryNames lists a folder in sorted order; a missing folder is empty.
func entryNames(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
