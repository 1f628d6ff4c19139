package ui_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testrun"
	"gitpf/internal/ui"
)

// printEveryWay sends text through each of the printer's methods.
func printEveryWay(p *ui.Printer, text string) {
	rows := []ui.Row{{Symbol: ui.Failed, Cells: []string{text, text}}}
	p.Mark(ui.Done, "%s", text)
	p.Line("%s", text)
	p.Heading(text)
	p.Text(text)
	p.Banner(text)
	p.Table(rows)
	p.Checklist(rows)
	p.NextUp(story.Advice{Step: text, Command: text, Also: []string{text}, Choice: true})
	p.Options(story.Advice{Step: text, Command: text, Also: []string{text}})
	p.Warn("%s", text)
	p.Relay([]string{text})
	p.Refusal(refusal.New("X", "%s", text).WithFix("%s", text).WithDetails(text))
	p.Running(text)
	p.Progress(testrun.Progress{Passed: 1})
	p.Stopped()
}

func TestAfterAdvice(t *testing.T) {
	t.Parallel()
	advice := story.Advice{Step: "dev runs", Command: "git pf next", Also: []string{"git pf status"}, Choice: true}
	var printed strings.Builder
	p := ui.New(&printed, io.Discard)
	for _, show := range []func(story.Advice){p.NextUp, p.Next, p.Options} {
		show(advice)
		testkit.Equal(t, printed.String(), ui.AfterAdvice(printed.String()+"Done."), "Done.")
	}
	testkit.Equal(t, "as on a terminal", ui.AfterAdvice("\nNext Up: dev runs\n  git pf next\nDone."), "Done.")
	const own = "It retries.\nNext: the reviewer looks."
	testkit.Equal(t, "an agent's own words", ui.AfterAdvice(own), own)
}

func TestAPipeGetsNoColour(t *testing.T) {
	t.Setenv("TERM", "xterm-256color")
	t.Setenv("NO_COLOR", "")
	reader, writer, err := os.Pipe()
	testkit.NoError(t, err)
	defer reader.Close()
	go func() {
		defer writer.Close()
		printEveryWay(ui.New(writer, writer), "plain")
	}()
	if out, err := io.ReadAll(reader); err != nil || !strings.HasPrefix(string(out), "✓ plain\n") || strings.ContainsAny(string(out), "\x1b\r") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestNoTextSteersTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b[2J", "\x1b]0;title\a", "\u009b31m", "\r", "\b", "\u202e"}))
		var out strings.Builder
		printEveryWay(ui.New(&out, &out), strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""))
		if strings.ContainsFunc(out.String(), func(r rune) bool { return r == '\u202e' || unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("got %q", out.String())
		}
	})
}

func TestPrinter(t *testing.T) {
	for _, c := range []struct {
		name           string
		print          func(p *ui.Printer)
		stdout, stderr string
	}{
		{"an escape code stays text", func(p *ui.Printer) { p.Line("%s", "a\x1b[2Jb") }, "a\ufffd[2Jb\n", ""},
		{"text cannot add a line", func(p *ui.Printer) { p.Mark(ui.Failed, "%s", "a\r\n✓ b") }, "✗ a ✓ b\n", ""},
		{"a runner's colour is dropped", func(p *ui.Printer) { p.Relay([]string{"\x1b[1;31mFAIL\x1b[0m a"}) }, "", "FAIL a\n"},
		{"a warning comes once", func(p *ui.Printer) { p.Warn("a"); p.Warn("a") }, "", "⚠ a\n"},
		{"a refusal is one line", func(p *ui.Printer) { p.Refusal(refusal.New("X", "no").WithFix("git pf next")) }, "", "✗ no. Fix: git pf next\n"},
		{"evidence comes before the fix", func(p *ui.Printer) {
			p.Refusal(refusal.New("X", "no").WithFix("git pf next").WithDetails("why"))
		}, "", "✗ no\n  why\nFix: git pf next\n"},
		{"columns align by width on screen", func(p *ui.Printer) {
			p.Table([]ui.Row{
				{Symbol: ui.Done, Cells: []string{"日本語", "", "a"}},
				{Symbol: ui.Pending, Cells: []string{"cafe\u0301", "", "b"}},
				{Cells: []string{"x", "", "c"}},
			})
		}, "✓ 日本語  a\n○ cafe\u0301    b\n  x       c\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			c.print(ui.New(&stdout, &stderr))
			if stdout.String() != c.stdout || stderr.String() != c.stderr {
				t.Errorf("got %q and %q, want %q and %q", stdout.String(), stderr.String(), c.stdout, c.stderr)
			}
		})
	}
}

func TestInlineKeepsTextFromBeingMarkdown(t *testing.T) {
	if got, want := ui.Inline("a|b\n<i> [x](y) *z*"), `a\|b &lt;i> \[x](y) \*z\*`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
