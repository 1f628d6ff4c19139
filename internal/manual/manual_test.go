package manual_test

import (
	"strings"
	"testing"
	"time"

	"github.com/urfave/cli/v2"

	"gitpf/internal/manual"
	"gitpf/internal/testkit"
)

func TestFlags(t *testing.T) {
	t.Parallel()
	flags := manual.Flags(&cli.Command{Flags: []cli.Flag{
		&cli.StringFlag{Name: "type", Aliases: []string{"t"}, Usage: "the `TYPE` of change"},
		&cli.DurationFlag{Name: "timeout", Usage: "stop after", Value: 30 * time.Minute},
		&cli.IntFlag{Name: "points", Usage: "its size"},
		&cli.BoolFlag{Name: "all", Usage: "all of them"},
		&cli.BoolFlag{Name: "inner", Hidden: true},
	}})
	testkit.Equal(t, "flags", flags, []manual.Flag{
		{Names: []string{"-t", "--type"}, Value: "TYPE", Summary: "the TYPE of change"},
		{Names: []string{"--timeout"}, Value: "VALUE", Summary: "stop after (default: 30m)"},
		{Names: []string{"--points"}, Value: "VALUE", Summary: "its size"},
		{Names: []string{"--all"}, Summary: "all of them"},
	})
}

func TestPagesFollowTheTextsAndLeaveHiddenCommandsOut(t *testing.T) {
	t.Parallel()
	program := manual.New(&cli.App{Name: "git pf", Commands: []*cli.Command{
		{Name: "finish"}, {Name: "hook", Hidden: true}, {Name: "start", ArgsUsage: "ID"},
	}})
	var names []string
	for _, page := range program.All() {
		names = append(names, page.Name)
	}
	testkit.Equal(t, "pages", names, []string{"git pf", "git pf start", "git pf finish"})
	start := program.Find("start", "5-2")
	testkit.Equal(t, "usage", start.Usage, []string{"git pf start ID"})
	if len(start.Examples) == 0 || !strings.HasPrefix(start.Examples[0], "git pf start") {
		t.Errorf("the examples of start are %q", start.Examples)
	}
}

func TestHelpWrapsInItsColumn(t *testing.T) {
	t.Parallel()
	page := manual.Page{
		Usage: []string{"git pf x", "git pf x ID"}, Summary: "do it", Description: []string{"See [gates](gates.md#red)."}, Examples: []string{"git pf x 1"},
		Flags: []manual.Flag{{Names: []string{"-a", "--all"}, Summary: strings.Repeat("four ", 15)}, {Names: []string{"-n"}, Value: "N", Summary: "count"}},
	}
	testkit.Equal(t, "help", page.Help(), `usage: git pf x
   or: git pf x ID

Do it.

See gates (docs/gates.md).

Flags:
  -a, --all  four four four four four four four four four four four four four
             four four
  -n N       count

Examples:
  git pf x 1
`)
}
