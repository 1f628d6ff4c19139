package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// SavePage writes a report's page, and gives the file's full path.
func SavePage(p *project.Project, file string, html []byte) (string, error) {
	if err := project.RefuseAdviser(); err != nil {
		return "", err
	}
	path, err := filepath.Abs(file)
	if err == nil {
		err = requireExpendable(p, path)
	}
	if err == nil {
		err = os.WriteFile(path, html, 0o666)
	}
	if _, failed := errors.AsType[*os.PathError](err); failed {
		return "", refusal.New("CANNOT_WRITE", "cannot write the page: %v", err).WithFix("give --html a file in a folder that exists and can be written to")
	}
	return path, err
}

// requireExpendable lets a page replace an earlier report, or a web page that git does not track.
func requireExpendable(p *project.Project, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // Nothing is there to lose, and the write says what is wrong.
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if earlier, err := isReport(target); earlier || err != nil {
		return err
	}
	refuse := func(what string) error {
		return refusal.New("FILE_IN_THE_WAY", "%s is %s, and the page would replace it", path, what).WithFix("give --html another name, or remove that file first")
	}
	if extension := strings.ToLower(filepath.Ext(target)); extension != ".html" && extension != ".htm" {
		return refuse("not a web page")
	}
	name, outside := project.FromRoot(p.Repo, target)
	if p.Repo.Root == "" || outside != nil {
		return nil //nolint:nilerr // This repository tracks nothing there.
	}
	tracked, err := p.Repo.Lookup(gitstate.FileName(gitstate.Index, name))
	if tracked != "" {
		return refuse("tracked by git")
	}
	return err
}

func isReport(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 200))
	return strings.Contains(string(start), PageMark), err
}
