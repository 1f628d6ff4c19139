package main

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/story"
)

// Each stored story is finished, renamed, and has a join after the event that is redacted.
func TestRedactingStoredFormats(t *testing.T) {
	t.Parallel()
	const text = "red for the missing retry"
	for format := 1; format <= story.Format; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			p, _ := restore(t, format)
			ref := story.Ref("5-2")
			answers := func() string {
				return p.git("pf", "audit", "begun..main", "--json") + p.git("pf", "board")
			}
			before, old := answers(), p.git("rev-parse", ref)
			event := p.git("log", "--format=%H", "--max-count=1", "--grep="+text, ref)
			p.git("pf", "redact", "5-2", event, "--reason", "Not for all to read")
			if strings.Contains(p.git("log", "--patch", ref), text) || !strings.Contains(p.git("log", "--patch", old), text) {
				t.Error("the text must be in the old chain alone")
			}
			if after := answers(); after != before {
				t.Errorf("the answers were\n%s\nand are\n%s", before, after)
			}
		})
	}
}
