package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/verify"
)

// runChecks runs the policy's checks that the change can reach. Only a new failure counts.
func (p *prover) runChecks(ctx context.Context) error {
	if err := p.findUnparsed(ctx); err != nil || !p.wants(checkFailed) {
		return err
	}
	return p.runEach(ctx, slices.DeleteFunc(Reached(p.Config.Checks, p.Files), func(check policy.Check) bool { return check.Local }))
}

// Reached lists the checks whose paths a change touches.
func Reached(checks []policy.Check, files []gitstate.FileChange) []policy.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(check policy.Check) bool {
		return !slices.ContainsFunc(files, func(f gitstate.FileChange) bool {
			return len(check.Paths) == 0 || verify.InScope(check.Paths, f.Path())
		})
	})
}

// Checks runs some of the policy's checks on a change, and no test.
func (b *Bench) Checks(ctx context.Context, change Change, checks []policy.Check) (Result, error) {
	p := b.proverOf(change)
	if !p.wants(checkFailed) {
		return p.result, nil
	}
	err := p.runEach(ctx, checks)
	return p.result, err
}

func (p *prover) runEach(ctx context.Context, checks []policy.Check) error {
	for _, check := range checks {
		j := job{files: headOf(p.Content), suites: []policy.Suite{{Name: check.Name, Command: check.Command, Paths: check.Paths}}, lint: true}
		if _, err := p.newlyFails(ctx, j, fmt.Sprintf("the check %s (%s)", check.Name, check.Command)); err != nil {
			return err
		}
	}
	return nil
}

// newlyFails reports a job of one command that fails at the head, apart from any test, and passes at the base.
func (p *prover) newlyFails(ctx context.Context, j job, what string) (clean bool, err error) {
	fails := func(run Run) bool { return run[0].ExitCode != 0 && len(run[0].Failures()) == 0 }
	head, err := p.run(ctx, j)
	if refusal.HasCode(err, "TEST_COMMAND_NOT_FOUND") && ctx.Err() == nil {
		// The runner's own words would send the reader to test.command.
		_, cause, _ := strings.Cut(refusal.From(err).Message, " could not run: ")
		p.notChecked("", "%s could not run: %s; install what it needs", what, cause)
		return false, nil
	}
	if err != nil || !fails(head) {
		return err == nil, p.unanswered(ctx, what, err)
	}
	atBase := j
	atBase.files, atBase.purpose = baseOf(p.Content), "on the base"
	base, err := p.run(ctx, atBase)
	if err != nil {
		return false, p.unanswered(ctx, what+" fails, and at the base", err)
	} else if fails(base) {
		p.notChecked("", "%s fails at the base too, so it blocks nobody; mend it there", what)
		return false, nil
	}
	j.again, j.purpose = true, "again"
	if head, err = p.run(ctx, j); err != nil || !fails(head) {
		return err == nil, p.unanswered(ctx, what, err)
	}
	p.reportFailed(what+" fails, and passed at the base", "", head[0].Output)
	return false, nil
}

// reportFailed puts the finding on the first changed file that the output names.
func (p *prover) reportFailed(message, file, output string) {
	finding := checkFailed.At(verify.Block, file, 0, message)
	lines := Excerpt(output)
	if len(lines) > 0 {
		finding.Source = lines[len(lines)-1]
	}
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		for _, f := range p.Files {
			if _, after, named := strings.Cut(line, f.Path()); named && f.New.Path != "" && (file == "" || file == f.Path()) {
				finding.Path, finding.Line, finding.Source = f.Path(), 0, strings.TrimSpace(line)
				_, _ = fmt.Sscanf(strings.TrimLeft(after, ":("), "%d", &finding.Line) // Not every tool gives a line.
			}
		}
	}
	p.report(finding)
	p.result.Output = append(p.result.Output, lines...)
}

// findUnparsed has a language's own parser judge each changed file in which our grammar newly sees an error.
func (p *prover) findUnparsed(ctx context.Context) error {
	for _, f := range p.code {
		now, unread := p.change.Source.Read(verify.After, f.New.Path)
		old, _ := p.change.Source.Read(verify.Before, f.Old.Path) // A new file had no error.
		command := verify.ParserCommand(f.New.Path, now)
		if unread != nil || command == "" || !p.wants(checkFailed) || old != nil && verify.ParserCommand(f.Old.Path, old) != "" {
			continue
		}
		run, err := p.run(ctx, job{files: headOf(p.Content), suites: []policy.Suite{{Name: "parser", Command: command}}, lint: true, again: true})
		if err == nil && run[0].ExitCode != 0 {
			p.reportFailed("it does not parse: "+command, f.New.Path, run[0].Output)
		}
		if err := p.unanswered(ctx, "whether "+f.New.Path+" parses", err); err != nil {
			return err
		}
	}
	return nil
}
