// Command notices writes THIRD-PARTY-NOTICES.txt: the licence of all that a release's programs are linked from.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

const preface = `git pf is linked from the works below. Not every platform's program holds all of them.
These are their terms, not those of git pf.

Each Go module is used unchanged. To get its source, run: go mod download MODULE@VERSION
`

// notice is one work, with the texts that its terms ask us to pass on.
type notice struct {
	work  string
	texts []string
}

func main() {
	log.SetFlags(0)
	modules, err := ofModules("linux", "darwin", "windows")
	if err != nil {
		log.Fatal(err)
	}
	others, err := ofTheRest()
	if err != nil {
		log.Fatal(err)
	}
	page := bytes.NewBufferString(preface)
	for _, n := range append(modules, others...) {
		fmt.Fprintf(page, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 78), n.work, strings.Join(n.texts, "\n\n"))
	}
	if err := os.WriteFile("THIRD-PARTY-NOTICES.txt", page.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func output(env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}

func read(work string, paths ...string) (notice, error) {
	n := notice{work: work}
	if len(paths) == 0 {
		return n, fmt.Errorf("%s has no licence file", work)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return n, err
		}
		n.texts = append(n.texts, strings.Trim(string(text), "\r\n"))
	}
	return n, nil
}
