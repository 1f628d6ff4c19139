//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// comparison is a row: one of our commands, and what it is held against.
type comparison struct {
	name      string
	ours      call
	floor     call
	floorName string
	// target is the highest ratio to the floor that is wanted, or 0.
	target float64
	peers  []peer
	// rounds is for a row too slow for leastRounds.
	rounds int
}

type result struct {
	comparison
	took, floorTook time.Duration
	// peerRatios are the peers' times over ours.
	peerRatios []float64
	peakKB     int
	processes  int
}

func (r result) ratio() float64 { return float64(r.took) / float64(r.floorTook) }

const leastRounds = 5

func (l *lab) compare(setting string, comparisons ...comparison) {
	for _, c := range comparisons {
		if !l.rows.MatchString(c.name) {
			continue
		}
		r := result{comparison: c, processes: c.ours.gitProcesses(), peakKB: c.ours.peakKB()}
		rounds := cmp.Or(c.rounds, leastRounds)
		medians := l.inTurn(rounds, c.floor, c.ours)
		r.floorTook, r.took = medians[0], medians[1]
		// Node would leave the caches cold for whichever of the two came next, so the peers take turns with ours alone.
		for _, p := range c.peers {
			medians = l.inTurn(rounds, c.ours, p.call)
			r.peerRatios = append(r.peerRatios, float64(medians[1])/float64(medians[0]))
		}
		l.table.print(setting, r)
	}
}

// inTurn returns each call's median time.
func (l *lab) inTurn(rounds int, calls ...call) []time.Duration {
	times := make([][]time.Duration, len(calls))
	for _, c := range calls {
		c.run()
	}
	for start := time.Now(); len(times[0]) < rounds || time.Since(start) < l.budget; {
		for i, c := range calls {
			times[i] = append(times[i], c.elapsed())
		}
	}
	var medians []time.Duration
	for _, each := range times {
		slices.Sort(each)
		medians = append(medians, each[len(each)/2])
	}
	return medians
}

// elapsed discards the output, so that reading it is no part of the time.
func (c call) elapsed() time.Duration {
	cmd := c.command()
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != c.exit {
		must(fmt.Errorf("%q should exit %d: %w", c.args, c.exit, err))
	}
	return elapsed
}

func (c call) gitProcesses() int {
	trace := filepath.Join(c.in.dir, "trace")
	must(os.WriteFile(trace, nil, 0o666))
	cmd := c.command()
	cmd.Env = append(cmd.Env, "GIT_TRACE2_EVENT="+trace)
	c.finish(cmd)
	events, err := os.ReadFile(trace)
	must(err)
	return bytes.Count(events, []byte(`"event":"start"`))
}

const peakArgument = "peak-memory-of"

// peakKB asks a fresh copy of this program, since Linux starts a child's peak at its parent's.
func (c call) peakKB() int {
	self, err := os.Executable()
	must(err)
	c.args, c.exit, c.says = append([]string{self, peakArgument}, c.args...), 0, ""
	peak, err := strconv.Atoi(strings.TrimSpace(c.run()))
	must(err)
	return peak
}

// printPeak prints the largest resident size, in KB, of a process and those that it waited for.
func printPeak(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Println(err)
	} else if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		fmt.Println(usage.Maxrss)
	}
}
