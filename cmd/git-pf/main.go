// Command git-pf moves stories through gates that it runs itself. Git finds it as "git pf".
package main

import (
	"os"
	"runtime/debug"

	"gitpf/internal/cli"
)

// version is stamped in by a release's build.
var version string

func main() {
	// Most runs are over before a collection would pay; the limit keeps large changes in bounds.
	const gcPercent, softLimit = 400, 160 << 20
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softLimit)
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	os.Exit(cli.Run(cli.Env{Dir: ".", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version}, os.Args[1:]))
}
