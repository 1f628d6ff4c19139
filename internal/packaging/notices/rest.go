package main

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const bindings = "github.com/smacker/go-tree-sitter"

// copied is a work under the MIT licence that reaches us without its licence file.
type copied struct{ into, work, copyright string }

func copiedIn() []copied {
	return []copied{
		{bindings, "tree-sitter", "2018-2024 Max Brunsfeld"},
		{bindings + "/bash", "tree-sitter-bash", "2017 Max Brunsfeld"},
		{bindings + "/csharp", "tree-sitter-c-sharp", "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors."},
		{bindings + "/swift", "tree-sitter-swift", "2021 alex-pinkus"},
		{"programs that zig links", "Zig's compiler runtime", "Zig contributors"},
	}
}

// ofTheRest gives the notices of what is linked in, but is no module.
func ofTheRest() (notices []notice, err error) {
	goRoot, goErr := output(nil, "go", "env", "GOROOT")
	zigLib, zigErr := zigLibrary()
	bindingsDir, bindingsErr := moduleDir(bindings)
	// The bindings have ICU's headers without their licence. tree-sitter's own have both.
	withICU, icuErr := moduleDir("github.com/tree-sitter/go-tree-sitter")
	if err := errors.Join(goErr, zigErr, bindingsErr, icuErr); err != nil {
		return nil, err
	}
	root := strings.TrimSpace(string(goRoot))
	for _, work := range [][]string{
		{"Go's runtime and standard library, " + runtime.Version(), filepath.Join(root, "LICENSE"), filepath.Join(root, "PATENTS")},
		{"musl, in the programs for Linux", filepath.Join(zigLib, "libc/musl/COPYRIGHT")},
		{"mingw-w64, in the program for Windows", filepath.Join(zigLib, "libc/mingw/COPYING")},
		{"ICU's headers, in " + bindings, filepath.Join(withICU, "src/unicode/LICENSE")},
	} {
		n, err := read(work[0], work[1:]...)
		if err != nil {
			return nil, err
		}
		notices = append(notices, n)
	}
	mit, err := read(bindings, filepath.Join(bindingsDir, "LICENSE"))
	if err != nil {
		return nil, err
	}
	holder := regexp.MustCompile(`(?m)^Copyright .*`)
	for _, c := range copiedIn() {
		notices = append(notices, notice{c.work + ", in " + c.into, []string{holder.ReplaceAllLiteralString(mit.texts[0], "Copyright (c) "+c.copyright)}})
	}
	return notices, nil
}

func moduleDir(path string) (string, error) {
	answer, err := output(nil, "go", "mod", "download", "-json", path)
	if err != nil {
		return "", err
	}
	var module struct{ Dir string }
	err = json.Unmarshal(answer, &module)
	return module.Dir, err
}

func zigLibrary() (string, error) {
	// JSON until zig 0.14, and ZON since.
	settings, err := output(nil, "zig", "env")
	if err != nil {
		return "", err
	}
	found := regexp.MustCompile(`lib_dir(?:":| =) "(.*)"`).FindSubmatch(settings)
	if found == nil {
		return "", errors.New("zig env names no lib_dir")
	}
	return string(found[1]), nil
}
