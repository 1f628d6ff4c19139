package secret

import (
	"bytes"
	"encoding/json"
	"strings"
)

// What names or points at something is never masked: a record whose ids have masks in them cannot be read.
const (
	structuralStrings = "story branch target trunk parent onto epic milestone interrupts key id event kind type phase step gate workflow from to " +
		"by owner agent agent_id session at base base_tree commit tree from_tree head lacks plan review scout_context verified_commit " +
		"digest fingerprint path file folder source suite"
	// A list under "path" is a test's name, and a string under "scope" is a command.
	structuralLists    = "depends_on formerly after commits seen files sources originals scope tags phases"
	structuralTrailers = "Signed-off-by Pf-Agent Pf-Approved-Paths Pf-Approved-Tree Pf-Branch Pf-Depends-On Pf-Epic Pf-Event Pf-Format " +
		"Pf-Formerly Pf-From Pf-Gate Pf-Grant Pf-Grant-Type Pf-Id Pf-Imported Pf-Key Pf-Milestone Pf-Owner Pf-Phase Pf-Phases " +
		"Pf-Reverts-Task Pf-Seal Pf-Session Pf-Status Pf-Step Pf-Story Pf-Tags Pf-Target Pf-Task Pf-To Pf-Type Pf-Workflow"
)

// verbatimLength measures the colon and the value that follow a key, if they are to stay as they are.
func verbatimLength(key string, rest []byte, wholeObject bool) int {
	value, isKey := bytes.CutPrefix(rest, []byte(":"))
	if !isKey {
		return 0
	}
	var kept any
	switch first := bytes.TrimSpace(value); {
	case bytes.HasPrefix(first, []byte(`"`)) && listed(structuralStrings, key):
		kept = new(string)
	case bytes.HasPrefix(first, []byte("[")) && listed(structuralLists, key):
		kept = new([]string)
	case bytes.HasPrefix(first, []byte("{")) && wholeObject:
		kept = new(json.RawMessage)
	default:
		return 0
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	if decoder.Decode(kept) != nil {
		return 0
	}
	return 1 + int(decoder.InputOffset())
}

// MaskMessage masks a commit message, but for its structural trailers and the story's id as its subject's scope.
func MaskMessage(message string) string { return maskMessage(message, ownValues()) }

func maskMessage(message string, values []string) string {
	at := strings.LastIndex(strings.TrimRight(message, "\n"), "\n\n")
	if at < 0 {
		return mask(message, values)
	}
	var out strings.Builder
	written := 0
	keep := func(start, end int) {
		out.WriteString(mask(message[written:start], values) + message[start:end])
		written = end
	}
	trailers := message[at:]
	if kind, _, _ := strings.Cut(message[:at], ":"); !strings.ContainsAny(kind, " \n") {
		_, scope, _ := strings.Cut(strings.TrimRight(kind, ")!"), "(")
		if strings.Contains(trailers+"\n", "\nPf-Story: "+scope+"\n") {
			keep(0, len(kind))
		}
	}
	for line := range strings.Lines(trailers) {
		if key, _, found := strings.Cut(line, ": "); found && listed(structuralTrailers, key) {
			keep(at, at+len(line))
		}
		at += len(line)
	}
	return out.String() + mask(message[written:], values)
}
