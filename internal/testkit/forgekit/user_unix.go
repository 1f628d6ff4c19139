//go:build unix

package forgekit

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

const nobody = 65534

// asOrdinaryUser is needed because Gitea will not run as root. It returns the user's name, and a program that they can reach.
func asOrdinaryUser(cmd *exec.Cmd, dir, program string) (name, reachable string, err error) {
	id := os.Getuid()
	if id == 0 {
		id, cmd.SysProcAttr = nobody, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		if program, err = within(dir, program); err != nil {
			return "", "", err
		}
	}
	who, err := user.LookupId(strconv.Itoa(id))
	if err != nil {
		return "", "", err
	}
	return who.Username, program, handOver(dir)
}

func within(dir, program string) (string, error) {
	own := filepath.Join(dir, "gitea")
	program, err := filepath.EvalSymlinks(program)
	if err != nil || os.Link(program, own) == nil {
		return own, err
	}
	// A child copies it: a file that this process had open for writing could be "busy" when it is run.
	if said, err := exec.Command("cp", program, own).CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(said)))
	}
	return own, nil
}

func handOver(path string) error {
	if os.Getuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
