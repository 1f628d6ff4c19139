//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestAQuantileNamesItsCommitAndItsMiss(t *testing.T) {
	var timed []timedCommit
	for i := range 20 {
		timed = append(timed, timedCommit{pastCommit{id: string(rune('a' + i))}, float64(i + 1)})
	}
	var out strings.Builder
	l := &lab{table: table{out: &out}}
	l.printQuantile("half", timed, 0.5, 10)
	l.printQuantile("tail", timed, 0.95, 10)
	if want := "| half | 20 | 10.0 | 10 |  j |\n| tail | 20 | 19.0 | 10 |  s |\n"; out.String() != want || len(l.table.misses) != 1 {
		t.Errorf("printed %q, and missed %q", &out, l.table.misses)
	}
}
