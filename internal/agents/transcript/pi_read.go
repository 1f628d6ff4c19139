package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

const (
	piVersion = 3
	maxLine   = 256 << 20

	codeBadTranscript = "BAD_TRANSCRIPT"
)

// Session is a session file of pi's, as far as it was written when it was opened.
type Session struct {
	Path string
	// Leaf is the id of the last entry, and empty while there is only the header.
	Leaf string
	// Lines counts those that are not blank, with the header and without a half-written last one.
	Lines int
	// CutOff numbers the half-written lines that others follow. They are skipped, as pi skips them.
	CutOff []int

	header header
	// size is where the last whole line ends.
	size int64
	// lastUser is the place among Lines of the last user message, or 0.
	lastUser int
	said     string
	saidAt   int
}

type header struct {
	Type          string `json:"type"`
	Version       int    `json:"version"`
	ID            string `json:"id"`
	Timestamp     string `json:"timestamp"`
	Cwd           string `json:"cwd"`
	ParentSession string `json:"parentSession"`
	// Forked counts the lines that came from the parent. pi ignores it.
	Forked int `json:"forkedLines,omitempty"`
}

// line is one that is not blank. Its place counts only such lines, and its number all.
type line struct {
	text          []byte
	number, place int
	end           int64
}

// Open checks a whole session, holding one line at a time.
func Open(path string) (*Session, error) {
	s := &Session{Path: path}
	var cutOff []int
	err := eachLine(path, -1, func(l line) error {
		if l.place == 1 {
			s.Lines, s.size = 1, l.end
			return s.readHeader(l.text)
		}
		e, ok := decode(l.text)
		switch {
		case l.text[0] == '{' && ok:
			s.note(&e, l)
			s.CutOff = cutOff
		case l.text[0] == '{' && isCutOff(l.text):
			cutOff = append(cutOff, l.number)
		default:
			return refusal.New(codeBadTranscript, "%s:%d is not a JSON object", path, l.number).WithFix("mend or delete that line")
		}
		return nil
	})
	if err == nil && s.Lines == 0 {
		err = s.readHeader(nil)
	}
	return s, err
}

func (s *Session) readHeader(text []byte) error {
	if unmarshalKnown(text, &s.header) != nil || s.header.Type != "session" {
		return refusal.New(codeBadTranscript, "%s does not start with the header of a pi session", s.Path).WithFix("name the file that /session shows in pi")
	}
	if s.header.Version != piVersion {
		return refusal.New(codeBadTranscript, "%s is a pi session of version %d, not %d", s.Path, max(1, s.header.Version), piVersion).
			WithFix("pi --session %s brings an older one up to date", refusal.ShellWord(s.Path))
	}
	return nil
}

func (s *Session) note(e *entry, l line) {
	s.Lines, s.size = l.place, l.end
	if e.Type != "session" {
		s.Leaf = cmp.Or(e.ID, s.Leaf)
	}
	if e.Type != "message" {
		return
	}
	switch e.Message.Role {
	case "user":
		s.lastUser = l.place
	case "assistant":
		if text := e.Message.Content.text(); strings.TrimSpace(text) != "" {
			s.said, s.saidAt = text, l.place
		} else if e.Message.StopReason == "error" {
			s.said, s.saidAt = "Subagent error: "+cmp.Or(strings.TrimSpace(e.Message.ErrorMessage), "no cause was given"), l.place
		}
	}
}

// LastText is what the assistant last wrote after so many lines, or the error that it stopped with.
func (s *Session) LastText(after int) string {
	if s.saidAt <= after {
		return ""
	}
	return s.said
}

// Seeded counts the lines that the session began with: its header, and those of a fork.
func (s *Session) Seeded() int { return 1 + s.header.Forked }

// Since passes on the whole lines after so many, unchanged but for their ends. They are valid only during the call.
func (s *Session) Since(after int, take func(entry []byte) error) error {
	return s.between(after, s.Lines+1, take)
}

func (s *Session) between(after, before int, take func([]byte) error) error {
	return eachLine(s.Path, s.size, func(l line) error {
		if l.place <= after || l.place >= before || !json.Valid(l.text) {
			return nil
		}
		return take(l.text)
	})
}

// isCutOff reports whether more text could make it JSON.
func isCutOff(text []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// eachLine reads the first size bytes, or all that are there if size is negative.
func eachLine(path string, size int64, take func(line) error) error {
	file, whole, err := open(path)
	if err != nil {
		return refusal.New("NO_TRANSCRIPT", "cannot read the session: %v", err).WithFix("name the file that /session shows in pi")
	}
	defer file.Close()
	if size < 0 {
		size = whole
	}
	var l line
	lines := bufio.NewScanner(io.LimitReader(file, size))
	lines.Buffer(make([]byte, lineBuffer), maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, token, err := bufio.ScanLines(data, atEOF)
		l.end += int64(advance)
		return advance, token, err
	})
	for lines.Scan() {
		l.number++
		if l.text = bytes.Trim(lines.Bytes()[len(text.Mark(lines.Bytes())):], " \t\r"); len(l.text) == 0 {
			continue
		}
		l.place++
		if err := take(l); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return refusal.New(codeBadTranscript, "%s:%d is longer than %d MiB", path, l.number+1, maxLine>>20).WithFix("shorten or delete that line")
	}
	return lines.Err()
}
