package cli

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"gitpf/internal/project"
)

// interactive reports whether a person can be asked. Nothing prompts otherwise.
func (s *session) interactive() bool {
	in, isFile := s.Stdin.(*os.File)
	return isFile && term.IsTerminal(int(in.Fd()))
}

// prompt asks on the terminal, and returns "" where there is none.
func (s *session) prompt(question string) string {
	if !s.interactive() {
		return ""
	}
	s.Ask(question)
	// A command that runs tests catches these signals, which must still end the question.
	ctx, stop := interruptible(&cli.Context{Context: context.Background()})
	defer stop()
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.Stdin).ReadString('\n')
		typed <- line
	}()
	select {
	case line := <-typed:
		return strings.TrimSpace(line)
	case <-ctx.Done():
		return ""
	}
}

func (s *session) agrees(question string) bool {
	answer := strings.ToLower(s.prompt(question + " [y/N]"))
	return answer == "y" || answer == "yes"
}

func (s *session) consent() project.Consent {
	return func(commands []string) bool {
		if !s.interactive() {
			return false
		}
		s.Warn("an imported or fetched plan wants to run:")
		for _, command := range commands {
			s.Relay(strings.Split("  "+command, "\n"))
		}
		return s.agrees("Let it, from now on?")
	}
}
