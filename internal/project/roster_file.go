package project

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"sort"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

const (
	keyEnd    = "\t"
	rosterEnd = "\x00"
)

// rosterFile is a view of the packed refs, and goes with them. It has a stamp, a line of the ledgers that must be
// read anew each time, and then a sorted line for each key of each story, so that a search reads a few pages.
type rosterFile struct {
	unsettled []string
	lines     *io.SectionReader
	file      *os.File
}

func (f rosterFile) close() {
	if f.file != nil {
		_ = f.file.Close() // It was only read.
	}
}

// openRoster draws the roster up again if the packed refs or the doubts have changed.
func (p *Project) openRoster(files gitstate.RefFiles) (rosterFile, error) {
	doubts, _ := os.ReadFile(doubtedPath(p.Repo))
	stamp := fmt.Sprintln("index", story.Format, files.Packed, len(doubts))
	path := p.Repo.LocalPath("roster")
	if file, err := os.Open(path); err == nil {
		size, _ := file.Seek(0, io.SeekEnd) // With none, it is not whole.
		if stored, whole := readRoster(file, size, stamp); whole {
			stored.file = file
			return stored, nil
		}
		_ = file.Close()
	}
	board, err := p.Board()
	if err != nil {
		return rosterFile{}, err
	}
	text := stamp + drawRoster(board, files.Loose) + rosterEnd
	if after, known := p.Repo.RefFiles(story.RefPrefix); known && after.Packed == files.Packed && slices.Equal(after.Loose, files.Loose) {
		_ = gitstate.WriteLocal(path, []byte(text)) // It only saves the next search.
	}
	fresh, _ := readRoster(strings.NewReader(text), int64(len(text)), stamp)
	return fresh, nil
}

func drawRoster(board []story.Summary, loose []string) string {
	unsettled := slices.Clone(loose)
	var lines []string
	for i, summary := range board {
		keys := keysOf(summary)
		if summary.Status == story.Open {
			keys = append(keys, byPlace+Key(fmt.Sprintf("%09d", len(board)-i)))
		}
		// Damage may mend while its ref stays, as when missing objects arrive.
		if summary.Status == story.Damaged || slices.ContainsFunc(keys, func(key Key) bool { return strings.ContainsAny(string(key), keyEnd+"\n") }) {
			unsettled = append(unsettled, story.Ref(summary.Story))
			continue
		}
		for _, key := range keys {
			lines = append(lines, string(key)+keyEnd+summary.Story+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(unsettled, " ") + "\n" + strings.Join(lines, "")
}

func readRoster(text io.ReaderAt, size int64, stamp string) (_ rosterFile, whole bool) {
	head := bufio.NewReader(io.NewSectionReader(text, 0, size))
	first, _ := head.ReadString('\n')
	if first != stamp {
		return rosterFile{}, false
	}
	unsettled, err := head.ReadString('\n')
	last, _ := io.ReadAll(io.NewSectionReader(text, size-1, 1))
	from := int64(len(first) + len(unsettled))
	return rosterFile{unsettled: strings.Fields(unsettled), lines: io.NewSectionReader(text, from, size-1-from)}, err == nil && string(last) == rosterEnd
}

// from yields the keys whose lines begin with a prefix, each with its story.
func (f rosterFile) from(prefix Key) iter.Seq2[Key, string] {
	return func(yield func(Key, string) bool) {
		if f.lines == nil {
			return
		}
		const probe, stretch = 256, 32 << 10
		first := sort.Search(int(f.lines.Size()), func(at int) bool {
			line, err := f.linesAt(at, probe).ReadString('\n')
			return err != nil || line >= string(prefix)
		})
		for lines := f.linesAt(first, stretch); ; {
			line, err := lines.ReadString('\n')
			if err != nil || !strings.HasPrefix(line, string(prefix)) {
				return
			}
			if key, id, _ := strings.Cut(line[:len(line)-1], keyEnd); !yield(Key(key), id) {
				return
			}
		}
	}
}

// linesAt reads from the first line that starts at an offset or after it.
func (f rosterFile) linesAt(offset, buffer int) *bufio.Reader {
	lines := bufio.NewReaderSize(io.NewSectionReader(f.lines, int64(max(0, offset-1)), f.lines.Size()), buffer)
	if offset > 0 {
		_, _ = lines.ReadString('\n') // The next read meets the end too.
	}
	return lines
}
