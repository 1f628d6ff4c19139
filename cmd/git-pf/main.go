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
	growStack(0)
	os.Exit(cli.Run(cli.Env{Dir: ".", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: builtVersion()}, os.Args[1:]))
}

// growStack has the stack copied once, while it is shallow. To copy a deep one reads cold pages of the program's tables.
//
//go:noinline
func growStack(at int) byte {
	var frame [24 << 10]byte
	return frame[at]
}
