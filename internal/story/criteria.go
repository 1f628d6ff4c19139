package story

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gitpf/internal/refusal"
)

// Reply is what a reviewer says of an acceptance criterion: the evidence for it, or why it may stay unmet.
type Reply struct {
	Criterion int
	Text      string
}

// NumberedCriteria gives the criteria the numbers by which a verdict answers them.
func (c Card) NumberedCriteria() (entries []string) {
	for i, criterion := range c.Acceptance {
		entries = append(entries, strconv.Itoa(i+1)+". "+criterion)
	}
	return entries
}

// ParseReplies reads the values of --met or --unmet, each as "N TEXT".
func ParseReplies(flag, what string, written []string) ([]Reply, error) {
	var replies []Reply
	for _, one := range written {
		number, text, _ := strings.Cut(strings.TrimSpace(one), " ")
		criterion, err := strconv.Atoi(strings.Trim(number, "#:."))
		if text = strings.TrimSpace(text); err != nil || text == "" {
			return nil, refusal.BadUsage("cannot read --%s %.60q", flag, one).WithFix("write it as --%s 'N %s', with the criterion's number in git pf review", flag, what)
		}
		replies = append(replies, Reply{criterion, text})
	}
	return replies, nil
}

// ApproveWith is the command that approves the story, citing a place. It answers each
// criterion with the test whose name is most like it, and leaves a blank where none is.
func (s State) ApproveWith(cited string) string {
	command := strings.Replace(ApproveCommand, "path:line", strings.NewReplacer(`"`, `\"`, `\`, `\\`, "$", `\$`, "`", "\\`").Replace(cited), 1)
	var tests []OwnTest
	if last, found := s.LastReport(); found && last.Evidence.Report.Proof != nil {
		tests = last.Evidence.Report.Proof.Tests
	}
	for i, criterion := range s.Card.Acceptance {
		evidence, best := "TEST-OR-PATH:LINE", 0
		for _, test := range tests {
			// Of two that are as like it, one that needs the change says more.
			score := 2 * sharedWords(criterion, test.Name)
			if test.Proves() && (score > 0 || len(s.Card.Acceptance) == 1) {
				score++
			}
			if score > best {
				evidence, best = test.Name, score
			}
		}
		command += " --met " + refusal.ShellWord(strconv.Itoa(i+1)+" "+evidence)
	}
	return command
}

func sharedWords(a, b string) int {
	words := stems(a)
	return len(words) - len(Without(words, stems(b)))
}

// stems gives the start of each longer word, in a sentence or in camelCase.
func stems(text string) []string {
	const length = 4
	var found []string
	var word []rune
	var previous rune
	for _, r := range text + " " {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if len(word) >= length && !slices.Contains([]string{"test", "that", "this", "with", "when", "from", "shou"}, string(word[:length])) {
				found = append(found, string(word[:length]))
			}
			word = nil
		}
		if previous = r; unicode.IsLetter(r) {
			word = append(word, unicode.ToLower(r))
		}
	}
	return found
}
