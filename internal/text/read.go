package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ErrTooLarge is among the causes of a read that a file's size refused.
var ErrTooLarge = errors.New("the file is larger")

// Read gives the bytes of a file of at most limit bytes, a whole number of MB.
// It reads none of a larger one. Its error is an *fs.PathError.
func Read(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	tooLarge := &fs.PathError{Op: "read", Path: name, Err: fmt.Errorf("%w than %d MB", ErrTooLarge, limit>>20)}
	if info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe has no size, and a file may grow.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if size, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	} else if size > limit {
		return nil, tooLarge
	}
	return data.Bytes(), nil
}

// ReadFile is Read for a path of the operating system.
func ReadFile(path string, limit int64) ([]byte, error) {
	return Read(disk{}, path, limit)
}

// disk opens any path, where os.DirFS wants a relative one in valid UTF-8.
type disk struct{}

func (disk) Open(path string) (fs.File, error) { return os.Open(path) }
