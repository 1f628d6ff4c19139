package guard

import (
	"strings"

	"gitpf/internal/shell"
)

// pfCommand is a call of git pf.
type pfCommand struct {
	// words are the command, its subcommand and its operands, without flags.
	words           []shell.Word
	story           *shell.Word
	help, emergency bool
}

func (c pfCommand) word(i int) string {
	if i < len(c.words) {
		return c.words[i].Text
	}
	return ""
}

// readPf lets flags stand anywhere. The word after a flag is taken
// for its value, unless it completes a command that is guarded.
func readPf(command shell.Command) (pf pfCommand, isPf bool) {
	git, isGit := command.Git()
	if !isGit || git.Name != "pf" {
		return pf, false
	}
	args := git.Args
	var flag string
	for i, arg := range args {
		pending := flag
		flag = ""
		name, value, joined := strings.Cut(strings.TrimLeft(arg.Text, "-"), "=")
		pf.emergency = pf.emergency || name == "emergency" && strings.HasPrefix(arg.Text, "-")
		switch {
		case pending == "story":
			pf.story = &args[i]
		case pending != "" && !strings.HasPrefix(arg.Text, "--") && (len(pf.words) != 1 || !isGuarded(pf.word(0)+" "+arg.Text)):
		case arg.Text == "--" && !arg.Dynamic:
			pf.words = append(pf.words, args[i+1:]...)
			return pf, true
		case arg.Text == "-h", arg.Text == "--help", arg.Text == "help" && len(pf.words) == 0:
			pf.help = pf.help || pending == ""
		case len(arg.Text) < 2 || arg.Text[0] != '-':
			pf.words = append(pf.words, arg)
		case joined && name == "story":
			pf.story = &shell.Word{Text: value, Dynamic: arg.Dynamic}
		case !joined && !listed("json yes lift-sandbox", name):
			flag = name
		}
	}
	return pf, true
}

func isGuarded(command string) bool { return command == "agent hook" || insteadOf(command) != "" }

// insteadOf says what an agent can do in place of a command that is a person's.
func insteadOf(command string) string {
	switch command {
	case "grant add", "grant approve", "grant import", "grant export":
		return "Ask with `git pf grant request`, and wait for the answer."
	case "checkpoint resolve":
		return "Show the person the checkpoint (`git pf checkpoint list`), and wait for the answer."
	case "task trust":
		return "Show the person the commands that the plan would run, and wait for the answer."
	case "uninstall", "agent uninstall":
		return "If a hook is in your way, tell the person why."
	}
	return ""
}

// forPerson asks about the commands with which an agent would answer its own question.
func (s Setting) forPerson(pf pfCommand) *Objection {
	command := pf.word(0)
	if listed("grant checkpoint task agent", command) {
		command += " " + pf.word(1)
	}
	instead := insteadOf(command)
	switch {
	case pf.help:
		return nil
	case command == "agent hook":
		return deny("Only your host runs `git pf agent hook`. To see where the story stands, run `git pf status`; to try a grant, `git pf grant check`.")
	case command == "redact":
		return deny("`git pf redact` is for a person, in their own terminal. Tell them which event holds the secret (`git pf log`), and that it must be rotated.")
	case command == "finish" && pf.emergency:
		return deny("`git pf finish --emergency` is for a person, in their own terminal. Say why the story cannot wait, and end your turn.")
	case command == "resume" && s.resumesBlocked(pf):
		instead = "The story is blocked: tell the person what you tried and what failed (`git pf log`)."
	case instead == "":
		return nil
	}
	return &Objection{AskPerson: true, Reason: "`git pf " + command + "` is for a person to decide. " + instead}
}

func (s Setting) resumesBlocked(pf pfCommand) bool {
	var named shell.Word
	if len(pf.words) > 1 {
		named = pf.words[1]
	} else if pf.story != nil {
		named = *pf.story
	}
	if named.Dynamic {
		// The shell will tell which story; the active one is the best guess.
		named.Text = ""
	}
	return s.IsBlocked != nil && s.IsBlocked(named.Text)
}
