package text

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"":                                       "",
		"a":                                      "a",
		"\ufeff":                                 "",
		"\ufeffé\r\nb\rc\n":                      "é\nb\nc\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00":      "é\nb",
		"\xfe\xff\x00\xe9\x00\r\xd8\x3d\xde\x00": "é\n😀",
		"caf\xe9\r\n":                            "caf\xe9\n",
	} {
		if got := Decode([]byte(saved)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", saved, got, want)
		}
		streamed, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if err != nil || Decode(streamed) != want {
			t.Errorf("NewReader(%q) gave %q, %v", saved, streamed, err)
		}
	}
}

func TestReadFileChecksTheSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if _, err := ReadFile(path, 1<<20); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if err := os.WriteFile(path, make([]byte, 1<<20), 0o666); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(path, 1<<20); err != nil || len(data) != 1<<20 {
		t.Errorf("at the limit: %d bytes, %v", len(data), err)
	}
	if err := os.Truncate(path, 1<<20+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path, 1<<20); !errors.Is(err, ErrTooLarge) || !strings.HasSuffix(err.Error(), "the file is larger than 1 MB") {
		t.Errorf("past the limit: %v", err)
	}
}
