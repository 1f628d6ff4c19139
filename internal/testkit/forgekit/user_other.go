//go:build !unix

package forgekit

import (
	"os"
	"os/exec"
)

func asOrdinaryUser(_ *exec.Cmd, _, program string) (name, reachable string, err error) {
	return os.Getenv("USERNAME"), program, nil
}

func handOver(string) error { return nil }
