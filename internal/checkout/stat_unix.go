//go:build linux || darwin

package checkout

import (
	"io/fs"
	"os"
	"syscall"
)

func changeMark(info fs.FileInfo) int64 {
	stat := info.Sys().(*syscall.Stat_t)
	// pnpm and uv link files from a store, and each new link anywhere counts as a change.
	if stat.Nlink > 1 {
		return int64(stat.Ino)
	}
	return changeTime(stat)
}

func isMine(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }
