// Command release builds a release into dist/, and publishes nothing. See RELEASING.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/packaging"
)

func main() {
	address := flag.String("url", "", "the `URL` of the folder that will serve the release's files")
	snapshot := flag.Bool("snapshot", false, "build the work tree as it is, with no tag")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatal("usage: release [-snapshot] [-url URL]")
	}
	if err := build(*address, *snapshot); err != nil {
		log.Fatal(err)
	}
}

func build(address string, snapshot bool) error {
	if err := packaging.CheckAddress(address); err != nil {
		return err
	}
	version, err := os.ReadFile("cmd/git-pf/VERSION")
	if err != nil {
		return fmt.Errorf("%w; run this at the top of a clone", err)
	}
	goreleaser := exec.Command("goreleaser", "release", "--clean", "--snapshot="+strconv.FormatBool(snapshot))
	// It refuses a tag that is not at HEAD, so a release and its source cannot name two versions.
	goreleaser.Env = append(os.Environ(), "GORELEASER_CURRENT_TAG=v"+strings.TrimSpace(string(version)))
	goreleaser.Stdout, goreleaser.Stderr = os.Stdout, os.Stderr
	if err := goreleaser.Run(); err != nil {
		return fmt.Errorf("goreleaser: %w", err)
	}
	release, err := packaging.Open("dist")
	if err != nil {
		return err
	}
	if address == "" {
		log.Print("With no -url, install.sh needs an archive beside it or GIT_PF_FROM, and the formula works on this machine only.")
	}
	if !slices.ContainsFunc(release.Archives, func(a packaging.Archive) bool { return a.OS == "darwin" }) {
		log.Print("This release has nothing for macOS, whose archives are built only on a Mac.")
	}
	return release.Pack(address)
}
