package packaging

import (
	"encoding/json"
	"path"
	"path/filepath"
	"strings"
)

// manifest is a package.json. It has no install script, which pnpm 10 and npm 12 would not run unasked.
type manifest struct {
	Name        string    `json:"name"`
	Version     string    `json:"version"`
	Description string    `json:"description"`
	Bin         *commands `json:"bin,omitempty"`
	Man         []string  `json:"man,omitempty"`
	OS          []string  `json:"os,omitempty"`
	CPU         []string  `json:"cpu,omitempty"`
	// A package manager installs only the one whose os and cpu fit.
	Platforms map[string]string `json:"optionalDependencies,omitempty"`
}

// commands is left out of a platform's package, so that two packages never compete for one link.
type commands struct {
	Launcher string `json:"git-pf"`
}

var nodeWords = strings.NewReplacer("windows", "win32", "amd64", "x64")

// packNpm writes a package with the program for each platform, and git-pf, which has the command and the manual.
func (r Release) packNpm() error {
	named := manifest{Name: "git-pf", Version: r.Version, Description: description, Bin: &commands{"bin/git-pf"}, Platforms: map[string]string{}}
	var shared []File
	for _, a := range r.Archives {
		held, err := Read(filepath.Join(r.Dir, a.Name))
		if err != nil {
			return err
		}
		var own []File
		shared = nil
		for _, file := range held {
			if path.Dir(file.Name) == "bin" {
				own = append(own, file)
				continue
			}
			if shared = append(shared, file); path.Base(file.Name) == "THIRD-PARTY-NOTICES.txt" {
				own = append(own, File{path.Base(file.Name), file.Content})
			}
		}
		system, cpu := nodeWords.Replace(a.OS), nodeWords.Replace(a.Arch)
		platform := manifest{
			Name: "git-pf-" + system + "-" + cpu, Version: r.Version, OS: []string{system}, CPU: []string{cpu},
			Description: "The program of the package git-pf, for " + system + " on " + cpu,
		}
		named.Platforms[platform.Name] = r.Version
		if err := r.writePackage(platform, own); err != nil {
			return err
		}
	}
	for _, file := range shared {
		if strings.HasPrefix(file.Name, "share/man/") {
			named.Man = append(named.Man, file.Name)
		}
	}
	for _, name := range []string{named.Bin.Launcher, "README.md"} {
		content, err := files.ReadFile("files/npm/" + path.Base(name))
		if err != nil {
			return err
		}
		shared = append(shared, File{name, content})
	}
	return r.writePackage(named, shared)
}

func (r Release) writePackage(m manifest, held []File) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return WriteTar(filepath.Join(r.Dir, m.Name+"-"+m.Version+".tgz"), "package", append([]File{{"package.json", text}}, held...))
}
