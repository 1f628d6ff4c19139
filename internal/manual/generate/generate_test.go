package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	root = "../../.."
	mend = "run: go generate ./internal/manual"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	program, err := load(root)
	if err != nil {
		t.Fatal(err)
	}
	wanted := program.files()
	for _, fault := range program.faults {
		t.Error(fault)
	}
	for path, want := range wanted {
		got, _ := os.ReadFile(filepath.Join(root, path))
		if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date; %s", path, mend)
		}
	}
	pages, err := os.ReadDir(filepath.Join(root, manDir))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if path := manDir + "/" + page.Name(); wanted[path] == "" {
			t.Errorf("%s describes no command; %s", path, mend)
		}
	}
}
