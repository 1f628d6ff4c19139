package planfile

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
)

// succeeds is the wording that asks no more of a command than exit status 0.
const succeeds = `(?:(?:should|must|still|all|also|now) )*(?:(?:all )?(?:the )?(?:new |existing )?tests? )?(?:(?:should|must|still|all) )*` +
	`(?:(?:pass(?:es)?|succeeds?|compiles?|builds?|completes?|is (?:green|clean)|(?:exits?|returns exit)(?: with)?(?: code| status)? 0)(?: successfully| cleanly| clean)?` +
	`(?:,? ` + noErrors + `)?|runs (?:successfully|cleanly|` + noErrors + `)|compil(?:ation|e)(?: succeeds| passes)?|(?:(?:shows|reports|has|produces|returns) )?` + noErrors + `)`

const noErrors = `(?:without(?: any)?|with no|with zero|with 0|no|zero) (?:type |typescript |compilation |compile |build |lint )?(?:errors?|failures?)`

var (
	automatedTag = lazy.Regexp(`(?is)<automated(?:\s[^>]*)?>(.*?)</automated>`)
	wrapperTag   = lazy.Regexp(`(?i)</?(?:automated|manual|human|human-check|command|check)(?:\s[^>]*)?>`)
	runLabel     = lazy.Regexp(`(?i)^(?:run|execute):? +`)
	saysSuccess  = lazy.Regexp(`(?i)(?:^|\s+)(?:(?:[—–:-]+|→|->|(?:and|to) (?:confirm|verify|ensure|check)(?: that)?(?: it)?)\s*)?` + succeeds + `\.?$`)
	// saysFailure is a note that a command is meant to fail, or to find nothing.
	saysFailure = lazy.Regexp(`(?i)\b(?:(?:should|must|will|to|tests?|expect(?:ed|s)?:?) (?:all |still )?fail|fails\b|failing\b|` +
		`(?:should|must) not\b|non-?zero|exits?(?: code| with)? [1-9]|pre-?existing|` +
		`(?:no|zero|0) (?:match|result|output|hit|occurrence|reference|line)|(?:returns?|be|shows?|prints?|outputs?|finds?|expect(?:ed|s)?:?) (?:nothing|empty|0\b|zero\b))`)
	shellFence = lazy.Regexp("(?i)^\\s*[`~]+\\s*(?:bash|sh|shell|zsh)?\\s*$")
)

// splitCheck parts a verify text into the command that decides by its exit status, and
// the words for a person. In doubt it is words: a command that cannot pass blocks its task.
func splitCheck(text string) (check, words string) {
	var commands []string
	if automatedTag.MatchString(text) {
		words = automatedTag.ReplaceAllStringFunc(text, func(whole string) string {
			inner := unescape(dedent(automatedTag.FindStringSubmatch(whole)[1]))
			found, complete := []string{script(inner, true)}, true
			if found[0] == "" {
				found, complete = commandsIn(inner)
			}
			if commands = append(commands, found...); complete {
				return ""
			}
			return inner
		})
	} else {
		complete := false
		if commands, complete = commandsIn(unescape(wrapperTag.ReplaceAllString(text, ""))); !complete {
			words = text
		}
	}
	if words = strings.TrimSpace(wrapperTag.ReplaceAllString(words, "")); saysNothing(words) {
		words = ""
	}
	return allOf(peers.Distinct(commands)), words
}

// commandsIn finds the commands among prose, and reports whether nothing else is said.
func commandsIn(text string) (commands []string, complete bool) {
	var code peers.Fence
	var block, prose []string
	var unsure []int
	opener := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", "\\\x00"), "\n") {
		line = strings.ReplaceAll(line, "\x00", "\n")
		command, plain := "", true
		switch crossed := code.Crosses(line); {
		case crossed && code != "":
			opener, block = line, nil
			continue
		case code != "":
			block = append(block, line)
			continue
		case crossed && shellFence.MatchString(opener):
			command = script(dedent("\n"+strings.Join(block, "\n")), false)
		case strings.TrimSpace(line) == "":
			continue
		case !crossed:
			command, plain = commandOn(line)
		}
		if command == "" {
			prose = append(prose, line)
			continue
		}
		if commands = append(commands, command); plain {
			unsure = append(unsure, len(commands)-1)
		}
	}
	// The prose may be about any command that does not itself say what is expected.
	if slices.ContainsFunc(prose, saysFailure.MatchString) {
		for _, at := range unsure {
			commands[at] = ""
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" }), len(prose) == 0 && code == ""
}

// commandOn reads a line that is a command, bare or in backticks. plain means that no words say it succeeds.
func commandOn(line string) (command string, plain bool) {
	line = runLabel.ReplaceAllString(strings.TrimSpace(bullet.ReplaceAllString(line, "")), "")
	if rest, quoted := strings.CutPrefix(line, "`"); quoted {
		command, rest, _ = strings.Cut(rest, "`")
		if plain = strings.Trim(rest, ". ") == ""; !plain && saysSuccess.ReplaceAllString(rest, "") != "" {
			return "", true
		}
		return script(command, false), plain
	}
	// "go build" and "npm run compile" end in words that also say success.
	if command = script(line, false); command != "" {
		return command, true
	}
	return script(saysSuccess.ReplaceAllString(line, ""), false), false
}
