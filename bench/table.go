//go:build linux

package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// table prints results as Markdown, a table a setting, each row as soon as it is measured.
type table struct {
	out     io.Writer
	setting string
	misses  []string
}

const columns = "| %-30s | %8s | %-22s | %6s | %6s | %6s | %4s | %s |\n"

func (t *table) print(setting string, r result) {
	if setting != t.setting {
		t.setting = setting
		t.printf("\n%s\n\n", setting)
		t.printf(columns, "Command", "Time", "Floor", "Ratio", "Target", "Memory", "Gits", "Peers, in times our time")
		t.printf("%s|\n", strings.Repeat("|---", strings.Count(columns, "%")))
	}
	target := ""
	if r.target > 0 {
		target = fmt.Sprint(r.target)
		if r.ratio() > r.target {
			t.misses = append(t.misses, fmt.Sprintf("%s/%s: %.2f, over %s", setting, r.name, r.ratio(), target))
		}
	}
	var peers []string
	for i, p := range r.peers {
		peers = append(peers, fmt.Sprintf("%s %.1f", p.name, r.peerRatios[i]))
	}
	t.printf(columns, r.name, milliseconds(r.took), r.floorName+" "+milliseconds(r.floorTook), fmt.Sprintf("%.2f", r.ratio()),
		target, fmt.Sprintf("%d MB", r.peakKB>>10), fmt.Sprint(r.processes), strings.Join(peers, ", "))
}

func (t *table) printMisses() {
	if len(t.misses) > 0 {
		t.printf("\nMissed targets:\n\n- %s\n", strings.Join(t.misses, "\n- "))
	}
}

func (t *table) printf(format string, args ...any) {
	_, err := fmt.Fprintf(t.out, format, args...)
	must(err)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
