package coverage

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/testrun"
	"gitpf/internal/text"
)

// startSize is as much of a file as tells its format.
const startSize = 2048

var (
	lcovStart = lazy.Regexp(`\A\s*(?:(?:#|TN:).*\s+)*SF:`)
	// Clover's root has the same name, and no rate.
	coberturaStart = lazy.Regexp(`<coverage\s[^>]*\bline-rate\s*=`)
)

// formatOf gives the reader of a report, or nil.
func formatOf(data []byte) func([]byte, *reading) error {
	switch start := text.UTF8(data[:min(len(data), startSize)]); {
	case lcovStart.MatchString(string(start)):
		return readLCOV
	case coberturaStart.MatchString(string(start)):
		return readCobertura
	}
	return nil
}

// reading is one report under way.
type reading struct {
	*tally
	place
	wanted func(path string) bool
	// file is that of the lines that follow, or "" where they are of no use.
	file string
}

func (r *reading) open(name string) {
	if r.file = r.resolve(name); r.file != "" && !r.wanted(r.file) {
		r.file = ""
	}
}

// line takes a count in any form: it may have overflowed, or be written as 1.5e+10.
func (r *reading) line(number, hits string) error {
	line, err := strconv.Atoi(number)
	count, countErr := strconv.ParseFloat(hits, 64)
	if err != nil || countErr != nil {
		return fmt.Errorf("%.20q and %.20q are no line and count", number, hits)
	}
	if r.file == "" || line < 1 {
		return nil
	}
	return r.add(r.file, line, count != 0)
}

func readLCOV(data []byte, r *reading) error {
	inRecord := false
	for line := range bytes.Lines(text.UTF8(data)) {
		switch key, value, _ := strings.Cut(string(bytes.TrimSpace(line)), ":"); key {
		case "SF":
			r.open(value)
			inRecord = true
		case "DA":
			number, rest, _ := strings.Cut(value, ",")
			hits, _, _ := strings.Cut(rest, ",")
			if err := r.line(number, hits); err != nil {
				return err
			}
		case "end_of_record":
			r.file, inRecord = "", false
		}
	}
	if inRecord {
		return errors.New("it is cut short")
	}
	return nil
}

func readCobertura(data []byte, r *reading) error {
	decoder, err := testrun.NewXMLDecoder(bytes.NewReader(text.UTF8(data)))
	if err != nil {
		return err
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "source":
			var source string
			err = decoder.DecodeElement(&source, &element)
			r.sources = append(r.sources, strings.TrimSpace(source))
		case "class":
			r.open(testrun.XMLAttribute(element, "filename"))
		case "line":
			err = r.line(testrun.XMLAttribute(element, "number"), testrun.XMLAttribute(element, "hits"))
		}
		if err != nil {
			return err
		}
	}
}
