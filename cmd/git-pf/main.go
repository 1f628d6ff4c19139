// Command git-pf moves stories through gates that it runs itself. Git finds it as "git pf".
package main

import (
	"os"
	"runtime/debug"

	"gitpf/internal/cli"
)

func main() {
	// Most runs are over before a collection would pay; the limit keeps large changes in bounds.
	const gcPercent, softLimit = 400, 160 << 20
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softLimit)
	os.Exit(cli.Run(cli.Env{Dir: ".", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: builtVersion()}, os.Args[1:]))
}
