package sides

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

// A C test runs only once a CMakeLists.txt names it, so the statements that do so are that file's inline tests.

const cmakeTestWord terms.Phrase = `(^|[^a-z])((g|c|doc|google|unit)?test(s|ing)?|catch2|gmock)([^a-z]|$)`

func isCMakeLists(name string) bool { return path.Base(name) == "CMakeLists.txt" }

type cmakeCommand struct {
	words      []string // its name in lower case, then its arguments
	start, end int
}

// cmakeStatement is a command at the top of a file, or a whole block.
type cmakeStatement struct {
	start, end   int
	key, meaning string // the key is the same after most edits
	isTest       bool
}

func cmakeCommands(text string) (commands []cmakeCommand) {
	var command cmakeCommand
	for at, depth := 0, 0; at < len(text); {
		token := cmakeToken(text[at:])
		switch {
		case token[0] == '#' || strings.TrimSpace(token) == "":
		case token == "(":
			depth++
		case token == ")":
			if depth = max(depth-1, 0); depth == 0 && len(command.words) > 0 {
				command.end = at + 1
				commands, command = append(commands, command), cmakeCommand{}
			}
		case depth == 0:
			command = cmakeCommand{words: []string{strings.ToLower(token)}, start: at}
		default:
			command.words = append(command.words, token)
		}
		at += len(token)
	}
	return commands
}

// cmakeToken returns the comment, argument or single character that a text starts with.
func cmakeToken(text string) string {
	through := func(end string) string {
		if at := strings.Index(text, end); at >= 0 {
			return text[:at+len(end)]
		}
		return text
	}
	if inner, ok := strings.CutPrefix(strings.TrimPrefix(text, "#"), "["); ok {
		if rest := strings.TrimLeft(inner, "="); strings.HasPrefix(rest, "[") {
			return through("]" + inner[:len(inner)-len(rest)] + "]")
		}
	}
	if text[0] == '#' {
		return through("\n")
	}
	for at, quoted := 0, false; at < len(text); at++ {
		switch {
		case text[at] == '\\':
			at++
		case text[at] == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte(" \t\r\n()#", text[at]) >= 0:
			return text[:max(at, 1)]
		}
	}
	return text
}

func cmakeStatements(text string) (statements []cmakeStatement) {
	var forTests []string // targets and functions
	depth, hasProduct := 0, false
	for _, command := range cmakeCommands(text) {
		name, subject, meaning := command.words[0], "", strings.Join(command.words, " ")
		if len(command.words) > 1 {
			subject = command.words[1]
		}
		if name == "add_test" && subject == "NAME" && len(command.words) > 2 {
			subject = command.words[2]
		}
		if depth == 0 {
			statements, hasProduct = append(statements, cmakeStatement{start: command.start, key: name + " " + subject}), false
		}
		isTest := name != "project" && cmakeTestWord.In(meaning) || slices.Contains(forTests, strings.ToLower(subject)) || slices.Contains(forTests, name)
		if name == "add_executable" || name == "add_library" {
			if isTest {
				forTests = append(forTests, strings.ToLower(subject))
			}
			// A loop or a function makes targets of whatever it is given.
			hasProduct = hasProduct || !isTest && !strings.Contains(subject, "${")
		}
		s := &statements[len(statements)-1]
		s.end, s.meaning, s.isTest = command.end, s.meaning+meaning+"\n", (s.isTest || isTest) && !hasProduct
		if terms.OneOf(name, "if foreach while function macro block") {
			depth++
		} else if terms.OneOf(name, "endif endforeach endwhile endfunction endmacro endblock") {
			depth = max(depth-1, 0)
		}
		if s.isTest && (name == "endfunction" || name == "endmacro") {
			_, defined, _ := strings.Cut(s.key, " ")
			forTests = append(forTests, strings.ToLower(defined))
		}
	}
	return statements
}

func cmakeMeaning(text string) (code, tests string) {
	for _, s := range cmakeStatements(text) {
		if s.isTest {
			tests += s.meaning
		} else {
			code += s.meaning
		}
	}
	return code, tests
}

// withCMakeTests puts each of the donor's test statements in the place of its like, or else at the end.
func withCMakeTests(text, donor string) string {
	code, _ := cmakeMeaning(text)
	if donorCode, _ := cmakeMeaning(donor); code == donorCode {
		return donor
	}
	given := slices.DeleteFunc(cmakeStatements(donor), func(s cmakeStatement) bool { return !s.isTest })
	var joined strings.Builder
	copied := 0
	for _, s := range cmakeStatements(text) {
		if !s.isTest {
			continue
		}
		joined.WriteString(text[copied:s.start])
		copied = s.end
		if at := slices.IndexFunc(given, func(like cmakeStatement) bool { return like.key == s.key }); at >= 0 {
			joined.WriteString(donor[given[at].start:given[at].end])
			given = slices.Delete(given, at, at+1)
		}
	}
	joined.WriteString(text[copied:])
	for _, s := range given {
		joined.WriteString("\n" + donor[s.start:s.end] + "\n")
	}
	return joined.String()
}
