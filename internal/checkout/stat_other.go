//go:build !linux && !darwin

package checkout

import "io/fs"

func changeMark(fs.FileInfo) int64 { return 0 }

func isMine(fs.FileInfo) bool { return true }
