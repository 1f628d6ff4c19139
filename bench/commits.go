//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// A clone's sample is drawn from its newest commits.
	newestCommits = 1000
	fewFiles      = 5
	massDeletion  = 500

	medianTarget, tailTarget, deletionTarget = 10, 25, 4
)

// pastCommit is a commit of a given clone, with one parent. A moved file counts as deleted and as added.
type pastCommit struct {
	in             repo
	id             string
	files, deleted int
}

type timedCommit struct {
	pastCommit
	ratio float64
}

// measureCommits holds verify against git diff on real history.
func (l *lab) measureCommits() {
	var sampled, deletions, small []pastCommit
	for _, clone := range l.clones {
		sampled = append(sampled, l.draw(l.pastCommits(clone, fmt.Sprint("--max-count=", newestCommits)))...)
		all := l.pastCommits(clone, "--diff-filter=D", "--all")
		slices.SortStableFunc(all, func(a, b pastCommit) int { return b.deleted - a.deleted })
		deletions = append(deletions, firstWhole(slices.DeleteFunc(all, func(c pastCommit) bool { return c.deleted < massDeletion }), 1)...)
	}
	if l.fiveFiles != "" {
		all := l.pastCommits(l.fiveFiles, fmt.Sprint("--max-count=", newestCommits))
		small = l.draw(slices.DeleteFunc(all, func(c pastCommit) bool { return c.files != fewFiles }))
	}
	if len(sampled)+len(deletions)+len(small) == 0 {
		must(errors.New("the clones have no commit to measure"))
	}
	l.table.printf("| Commits | Count | Ratio | Target | At |\n|---|---|---|---|---|\n")
	timed := l.timeCommits(sampled, 3)
	l.printQuantile("Median", timed, 0.5, medianTarget)
	l.printQuantile("95th percentile", timed, 0.95, tailTarget)
	for _, deletion := range deletions {
		l.printQuantile(fmt.Sprintf("%d files deleted or moved", deletion.deleted), l.timeCommits([]pastCommit{deletion}, 1), 1, deletionTarget)
	}
	l.printQuantile("Five files, median", l.timeCommits(small, 3), 0.5, verifyTarget)
}

func (l *lab) pastCommits(clone string, filters ...string) (commits []pastCommit) {
	path, err := filepath.Abs(clone)
	must(err)
	r := repo{l, path}
	log := r.git(append([]string{"log", "--min-parents=1", "--max-parents=1", "--no-renames", "--name-status", "--format=%x00%H"}, filters...)...).run()
	for _, entry := range strings.Split(log, "\x00")[1:] {
		id, _, _ := strings.Cut(entry, "\n")
		commits = append(commits, pastCommit{r, id, strings.Count(entry, "\t"), strings.Count(entry, "\nD\t")})
	}
	return commits
}

func (l *lab) draw(commits []pastCommit) []pastCommit {
	rand.New(rand.NewPCG(l.seed, 0)).Shuffle(len(commits), func(i, j int) { commits[i], commits[j] = commits[j], commits[i] })
	return firstWhole(commits, l.sample)
}

func (c pastCommit) diff() call { return c.in.git("diff", c.id+"~1", c.id) }

// firstWhole passes over the commits of which the clone lacks a file.
func firstWhole(commits []pastCommit, count int) (whole []pastCommit) {
	for _, c := range commits {
		if len(whole) < count && c.diff().command().Run() == nil {
			whole = append(whole, c)
		}
	}
	return whole
}

// timeCommits sorts by ratio.
func (l *lab) timeCommits(commits []pastCommit, rounds int) (timed []timedCommit) {
	quick := *l
	quick.budget = 0
	for _, c := range commits {
		ours := c.in.pf("verify", "--range", c.id+"~1.."+c.id)
		// A commit may be blocked. Any other failure ends the run.
		if trial := ours.command(); trial.Run() != nil && trial.ProcessState.ExitCode() == 1 {
			ours = ours.refusing()
		}
		medians := quick.inTurn(rounds, c.diff(), ours)
		timed = append(timed, timedCommit{c, float64(medians[1]) / float64(medians[0])})
	}
	slices.SortFunc(timed, func(a, b timedCommit) int { return cmp.Compare(a.ratio, b.ratio) })
	return timed
}

func (l *lab) printQuantile(name string, sorted []timedCommit, share, target float64) {
	if len(sorted) == 0 {
		return
	}
	at := sorted[int(math.Ceil(share*float64(len(sorted))))-1]
	l.table.printf("| %s | %d | %.1f | %g | %s %.9s |\n", name, len(sorted), at.ratio, target, at.in.path, at.id)
	if at.ratio > target {
		l.table.misses = append(l.table.misses, fmt.Sprintf("%s: %.1f, over %g", name, at.ratio, target))
	}
}
