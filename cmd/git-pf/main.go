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
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	os.Exit(cli.Run(cli.Env{Dir: ".", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version}, os.Args[1:]))
}
