package testrun

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"

	"gitpf/internal/lazy"
)

const (
	xmlEncoding  = lazy.Regexp(`^\s*<\?xml\s[^>]*encoding=["']([^"']+)`)
	xmlReference = lazy.Regexp(`&#(?:\d+|x[[:xdigit:]]+);`)
)

// NewXMLDecoder reads XML as runners write it: with whatever bytes the tests printed, which XML forbids.
func NewXMLDecoder(source io.Reader) (*xml.Decoder, error) {
	content, err := io.ReadAll(source)
	if err != nil {
		return nil, err
	}
	if match := xmlEncoding.FindStringSubmatch(string(content[:min(len(content), 200)])); match != nil {
		encoding, name := charset.Lookup(match[1])
		if encoding == nil {
			return nil, fmt.Errorf("its encoding %q is unknown", match[1])
		}
		// A declaration that could be read is UTF-16 no longer.
		if !strings.HasPrefix(name, "utf-") {
			if content, err = encoding.NewDecoder().Bytes(content); err != nil {
				return nil, err
			}
		}
	}
	text := plain(xmlReference.ReplaceAllStringFunc(strings.ToValidUTF8(string(content), "\uFFFD"), resolveForbidden))
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(func(r rune) rune {
		if isForbidden(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder, nil
}

func isForbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// resolveForbidden turns a reference into its character, if XML allows that neither way.
func resolveForbidden(reference string) string {
	digits, base := strings.Trim(reference, "&#;"), 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	if code, err := strconv.ParseInt(digits, base, 32); err == nil && isForbidden(rune(code)) {
		return string(rune(code))
	}
	return reference
}

// XMLAttribute gives the value of an element's attribute, or "".
func XMLAttribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
