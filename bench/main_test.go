//go:build linux

package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == peakArgument {
		main()
		return
	}
	os.Exit(m.Run())
}

// The bench checks what each command answers, so this fails when one no longer does its job.
func TestEveryDailyRowRuns(t *testing.T) {
	testkit.Slow(t)
	var table strings.Builder
	o := options{settings: regexp.MustCompile("small-usual"), rows: regexp.MustCompile(""), peers: t.TempDir()}
	if err := measureAll(o, &table); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"agent hook, before", "agent hook, no story", "commit-msg", "status", "verify", "next", "board", "audit", "sync"} {
		if row := regexp.MustCompile(`(?m)^\| ` + name + `.* ms .* [1-9]\d* MB \| +[1-9]`); !row.MatchString(table.String()) {
			t.Errorf("no row has the time, memory and processes of %s:\n%s", name, &table)
		}
	}
}
