package packaging

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// File is one file of an archive. Those in a folder named bin are programs.
type File struct {
	Name    string
	Content []byte
}

// Read lists the files of a zip or a gzipped tar.
func Read(name string) (held []File, err error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(name, ".zip") {
		return readZip(content)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return held, nil
		} else if err != nil {
			return nil, err
		}
		if content, err = io.ReadAll(archive); err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg {
			held = append(held, File{header.Name, content})
		}
	}
}

func readZip(content []byte) (held []File, err error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		if !file.Mode().IsRegular() {
			continue
		}
		if content, err = fs.ReadFile(archive, file.Name); err != nil {
			return nil, err
		}
		held = append(held, File{file.Name, content})
	}
	return held, nil
}

// WriteTar writes a gzipped tar with the files in a folder. The same files give the same bytes.
func WriteTar(name, folder string, held []File) error {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for _, file := range held {
		header := tar.Header{Name: path.Join(folder, file.Name), Size: int64(len(file.Content)), Mode: 0o644, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if path.Dir(file.Name) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(file.Content); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		return err
	}
	return os.WriteFile(name, out.Bytes(), 0o644)
}
