// Package peers describes what was found in another tool's files. Its
// subpackages read them, and touch neither git nor the ledger.
package peers

import (
	"fmt"
	"strings"

	"gitpf/internal/story"
)

// MaxFile is the size in bytes past which a file is refused.
const MaxFile = 10 << 20

// CodeTooLarge is the code of a refusal to read a file past a limit of size.
const CodeTooLarge = "TOO_LARGE"

// Find is all that one reader found.
type Find struct {
	Epics   []Epic
	Stories []Story
	// Settings and Policy are for .pf/config.yaml and the files beside it.
	Settings []Setting
	Policy   []File
	// Originals are the files that were read, byte for byte.
	Originals []File
	Leftovers []Leftover
}

// Epic is a group of stories, which PAN and GSD call a phase.
type Epic struct {
	ID, Title, Goal, Context string
	Requirements, Criteria   []string
	DependsOn                []string
	// Tier is reasoning, mid, fast or empty.
	Tier string
	// Status is Open, Done or Abandoned.
	Status story.Status
	Source string
	// Reader is filled in by whoever stores the epic, to tell two tools' epics apart.
	Reader string
}

// TierOf reads a model tier, or the name of a model that stands for one. It gives "" for any other word.
func TierOf(name string) string {
	switch strings.ToLower(name) {
	case "reasoning", "opus":
		return "reasoning"
	case "mid", "sonnet":
		return "mid"
	case "fast", "haiku":
		return "fast"
	}
	return ""
}

// Story is a plan, a backlog item or a todo. Its tasks and checkpoints have keys, and no ids.
type Story struct {
	ID          string
	Card        story.Card
	Plan        *story.Plan
	Tasks       []story.Task
	Checkpoints []story.Checkpoint
	// Import's Originals are filled in by whoever stores them.
	Import story.Import
}

// Setting is a key of the config, such as branching.strategy, with its value as YAML. checks.NAME is that check's command.
type Setting struct {
	Key, Value string
	Source     string
}

// File has a slash-separated path: from the folder that was read, or for Policy from the repository's root.
type File struct {
	Path string
	Data []byte
}

// Leftover is something that could not be carried over.
type Leftover struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
	// TooLarge marks a file that was refused for its size, or that of its aliases written out.
	TooLarge bool `json:"too_large,omitempty"`
}

// Place is the path, with the line if there is one.
func (l Leftover) Place() string {
	if l.Line == 0 {
		return l.Path
	}
	return fmt.Sprint(l.Path, ":", l.Line)
}

// CutPlace takes the "path:line: " off a message.
func CutPlace(name, message string) (line int, reason string) {
	rest, named := strings.CutPrefix(message, name+":")
	if named {
		if _, err := fmt.Sscanf(rest, "%d:", &line); err == nil {
			_, rest, _ = strings.Cut(rest, ":")
		}
	}
	return line, strings.TrimSpace(rest)
}

// Distinct keeps the first of each word.
func Distinct(words []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, word := range words {
		if !seen[word] {
			seen[word], kept = true, append(kept, word)
		}
	}
	return kept
}
