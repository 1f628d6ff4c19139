//go:build linux

// Command bench measures whole git pf processes against git's own and the peers',
// run in turn so that all meet the same load. README.md has the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"gitpf/internal/sessions"
)

type options struct {
	binary, peers, large string
	settings, rows       *regexp.Regexp
	budget               time.Duration
	growth, proof, keep  bool
	clones               []string
	fiveFiles            string
	sample               int
	seed                 uint64
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == peakArgument {
		printPeak(os.Args[2:])
		return
	}
	o := options{settings: regexp.MustCompile(""), rows: regexp.MustCompile("")}
	flag.StringVar(&o.binary, "binary", "", "measure this git-pf `file`, not a fresh build")
	flag.StringVar(&o.peers, "peers", "", "the `folder` whose node_modules has the peers (default: npm's global one)")
	flag.StringVar(&o.large, "large", "", "clone this `repository` as the large one, not a generated history")
	flag.TextVar(o.settings, "in", o.settings, "build only the settings that match this `regexp`, such as small-usual")
	flag.TextVar(o.rows, "run", o.rows, "measure only the rows that match this `regexp`")
	flag.DurationVar(&o.budget, "time", 2*time.Second, "how long to repeat each row")
	flag.BoolVar(&o.growth, "growth", false, "measure sizes far beyond the usual, in place of the daily commands")
	flag.BoolVar(&o.proof, "proof", false, "measure the proof against a plain run of a suite, in place of the daily commands")
	flag.BoolVar(&o.keep, "keep", false, "keep the repositories, to profile in them")
	flag.Func("commits", "measure verify on the commits of this `clone`, in place of the daily commands; may be repeated", func(clone string) error {
		o.clones = append(o.clones, clone)
		return nil
	})
	flag.StringVar(&o.fiveFiles, "five", "", "measure verify on the five-file commits of this `clone`, in place of the daily commands")
	flag.IntVar(&o.sample, "sample", 20, "how many commits to draw from each clone")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed with which commits are drawn")
	flag.Parse()
	if err := measureAll(o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// lab is the temporary folder in which everything is built and measured.
type lab struct {
	options
	dir   string
	env   []string
	table table
}

// failure carries a set-up step's error to measureAll, so that the steps read as a script.
type failure struct{ error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func measureAll(o options, out io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "git-pf-bench-")
	if err != nil {
		return err
	}
	defer func() {
		if o.keep {
			fmt.Fprintln(os.Stderr, "kept", dir)
		} else {
			_ = os.RemoveAll(dir) // Only a temporary folder is at stake.
		}
		if cause := recover(); cause != nil {
			failed, ours := cause.(failure)
			if !ours {
				panic(cause)
			}
			err = failed.error
		}
	}()
	l := &lab{options: o, dir: dir, table: table{out: out}}
	l.install()
	switch {
	case len(o.clones) > 0 || o.fiveFiles != "":
		l.measureCommits()
	case o.growth:
		l.measureGrowth()
	case o.proof:
		l.measureProof()
	default:
		l.measureDaily()
	}
	l.table.printMisses()
	return nil
}

func (l *lab) install() {
	bin := filepath.Join(l.dir, "bin")
	installed := filepath.Join(bin, "git-pf")
	must(os.Mkdir(bin, 0o777))
	step := exec.Command("go", "build", "-o", installed, "gitpf/cmd/git-pf")
	if l.binary != "" {
		step = exec.Command("cp", l.binary, installed)
	}
	if out, err := step.CombinedOutput(); err != nil {
		must(fmt.Errorf("%s: %w\n%s", step, err, out))
	}
	l.binary = installed
	l.env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"XDG_CACHE_HOME="+filepath.Join(l.dir, "cache"), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com")
	// An agent's session could not approve the stories that it makes.
	for _, name := range sessions.Variables() {
		l.env = append(l.env, name+"=")
	}
}
