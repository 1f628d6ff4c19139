package planfile

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/planyaml"
)

var (
	anyTag    = lazy.Regexp(`<(/?)([A-Za-z][\w-]*)((?:\s(?:[^<>"]|"[^"]*")*)?)>`)
	attribute = lazy.Regexp(`([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))`)
	codeSpan  = lazy.Regexp("``[^`].*?``|`[^`]+`")
)

// Each tag and each word of a part that is parsed takes many times its size, so these bound the memory.
const (
	maxTags = 100_000
	maxPart = 1 << 20
)

// element is a known tag. Names are in lower case, with dashes for underscores.
type element struct {
	name, attributes, inner string
	line, start             int
	children                []*element
}

// childrenOf lists the tags that count inside another. In any other, tags are text.
func childrenOf(name string) string {
	switch name {
	case "":
		return " task feature objective context execution-context interfaces verification success-criteria must-haves output threat-model "
	case "task", "feature":
		return " name n title files read-first action instructions description behavior implementation verify verification automated done" +
			" acceptance-criteria what-built how-to-verify resume-signal decision context option "
	case "option":
		return " name n description pros cons "
	}
	return ""
}

func (e *element) holds(name string) bool { return strings.Contains(childrenOf(e.name), " "+name+" ") }

func (e *element) child(name string) *element {
	if at := slices.IndexFunc(e.children, func(c *element) bool { return c.name == name }); at >= 0 {
		return e.children[at]
	}
	return nil
}

// text joins the texts of the children with one of the names.
func (e *element) text(names ...string) string {
	var texts []string
	for _, child := range e.children {
		if slices.Contains(names, child.name) && strings.TrimSpace(child.inner) != "" {
			texts = append(texts, dedent(child.inner))
		}
	}
	return strings.Join(texts, "\n\n")
}

func (e *element) attribute(name string) string {
	for _, match := range attribute.FindAllStringSubmatch(e.attributes, -1) {
		if tagName(match[1]) == name {
			return strings.TrimSpace(unescape(match[2] + match[3] + match[4]))
		}
	}
	return ""
}

// checkParts refuses a part that is too large to be parsed. The others are only skipped.
func (e *element) checkParts() error {
	for _, part := range e.children {
		parsed := slices.Contains([]string{"task", "feature", "objective", "verification", "success-criteria"}, part.name)
		if parsed && len(part.attributes)+len(part.inner) > maxPart {
			return planyaml.TooLargeAt(part.line, "this "+part.name+" is over 1 MB")
		}
	}
	return nil
}

func tagName(written string) string { return strings.ReplaceAll(strings.ToLower(written), "_", "-") }

// scan finds the known tags. Plans are seldom well-formed XML: their text has && and
// Vec<T>, and quotes tags. One that is never closed ends where the next one starts,
// which takes another pass.
func scan(body string) (*element, error) {
	const passes = 4
	unclosed := map[int]bool{}
	for pass := 1; ; pass++ {
		s := scanner{body: body, open: []*element{{}}, quoted: map[string]int{}, unclosed: unclosed}
		if s.run(); s.tags > maxTags {
			return nil, planyaml.TooLargeAt(s.line, "there are over 100,000 tags")
		}
		if s.firstUnclosed == nil {
			return s.open[0], nil
		}
		if pass == passes {
			return nil, planyaml.ErrorAt(s.firstUnclosed.line, "<%s> is never closed", s.firstUnclosed.name)
		}
	}
}

type scanner struct {
	body       string
	line, tags int
	open       []*element
	code       peers.Fence
	// quoted counts the tags that an example has opened, so that their ends close nothing.
	quoted map[string]int
	// unclosed has the starts of the elements that were found to lack an end.
	unclosed      map[int]bool
	firstUnclosed *element
}

type tag struct {
	name, attributes string
	start, end       int
	closes           bool
	// leads and trails mean that no prose comes before, or after, it on its line.
	leads, trails bool
}

func (s *scanner) top() *element { return s.open[len(s.open)-1] }

func (s *scanner) run() {
	offset, inComment := 0, false
	for line := range strings.SplitSeq(s.body, "\n") {
		s.line++
		inComment = inComment || len(s.open) == 1 && s.code == "" && strings.HasPrefix(strings.TrimSpace(line), "<!--")
		if inComment {
			inComment = !strings.Contains(line, "-->")
		} else if !s.code.Crosses(line) && strings.Contains(line, "<") {
			if s.takeLine(line, offset); s.tags > maxTags {
				return
			}
		}
		offset += len(line) + 1
	}
	s.closeDownTo(1, len(s.body))
}

func (s *scanner) takeLine(line string, offset int) {
	masked := line
	if strings.Contains(line, "`") {
		masked = codeSpan.ReplaceAllStringFunc(line, func(span string) string { return strings.Repeat("_", len(span)) })
	}
	var tags []tag
	lastEnd := map[string]int{}
	after := 0
	for _, at := range anyTag.FindAllStringSubmatchIndex(masked, maxTags+1) {
		leads := strings.TrimSpace(line[after:at[0]]) == ""
		rest := strings.TrimLeft(line[at[1]:], " \t")
		t := tag{tagName(line[at[4]:at[5]]), line[at[6]:at[7]], offset + at[0], offset + at[1], at[3] > at[2], leads, rest == "" || rest[0] == '<'}
		if tags, after = append(tags, t), at[1]; t.closes {
			lastEnd[t.name] = t.start
		}
	}
	s.tags += len(tags)
	for _, t := range tags {
		if t.closes {
			s.takeEnd(t)
		} else if !s.takeStart(t) && (t.leads || lastEnd[t.name] > t.start) && !strings.HasSuffix(t.attributes, "/") {
			s.quoted[t.name]++
		}
	}
	// A fence may open right after a tag.
	if len(tags) > 0 && s.top().start == offset+after {
		s.code.Crosses(line[after:])
	}
}

func (s *scanner) takeStart(t tag) bool {
	if s.code != "" {
		return false
	}
	parent := len(s.open) - 1
	for parent > 0 && !s.open[parent].holds(t.name) {
		if e := s.open[parent]; !t.leads || childrenOf(e.name) == "" && !s.unclosed[e.start] {
			return false
		}
		parent--
	}
	if !s.open[parent].holds(t.name) || parent == 0 && !t.leads {
		return false
	}
	s.closeDownTo(parent+1, t.start)
	e := &element{name: t.name, attributes: t.attributes, line: s.line, start: t.end}
	s.top().children = append(s.top().children, e)
	if !strings.HasSuffix(t.attributes, "/") {
		s.open = append(s.open, e)
	}
	clear(s.quoted)
	return true
}

func (s *scanner) takeEnd(t tag) {
	if s.quoted[t.name] > 0 {
		s.quoted[t.name]--
		return
	}
	at := slices.IndexFunc(s.open, func(e *element) bool { return e.name == t.name })
	isTop := at == len(s.open)-1
	// Inside a fence, an end that no example opened shows that the fence was left open.
	if at < 0 || (s.code != "" || !isTop) && !t.trails || s.code != "" && !isTop {
		return
	}
	s.closeDownTo(at+1, t.start)
	s.top().inner = s.body[s.top().start:t.start]
	s.open, s.code = s.open[:at], ""
	clear(s.quoted)
}

// closeDownTo ends the elements that lack an end of their own, until so many are left open.
func (s *scanner) closeDownTo(depth, end int) {
	for _, e := range s.open[depth:] {
		e.inner = strings.TrimSuffix(strings.TrimRight(s.body[e.start:end], " \n"), "</"+e.name+">")
		if childrenOf(e.name) == "" && !s.unclosed[e.start] {
			if s.unclosed[e.start] = true; s.firstUnclosed == nil {
				s.firstUnclosed = e
			}
		}
	}
	s.open = s.open[:depth]
}

// unescape reads entities only in a text that was escaped as a whole.
func unescape(text string) string {
	if inner, isData := strings.CutPrefix(text, "<![CDATA["); isData {
		return strings.TrimSpace(strings.TrimSuffix(inner, "]]>"))
	}
	if !strings.Contains(text, "&") || strings.Contains(text, "&&") {
		return text
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&apos;", "'").Replace(text)
}
