// Package consult starts agents that only advise, and records their answers.
package consult

import (
	"context"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/internal/agents/launch"
	"gitpf/internal/agents/model"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
)

// No line of it starts with a label, so that a program that echoes its brief has not answered.
const howToAnswer = "Answer the question below, and end your turn. Write four short parts, each beginning on a line of its own with its label: " +
	"`Recommendation:` what to do; `Rationale:` why; `Risks:` what to watch out for; `Confidence:` high, medium or low.\n\n"

// Request is a question for a role. Outcome may be empty.
type Request struct {
	Story, Agent, Question, Outcome string
	Program                         launch.Program
	Timeout                         time.Duration
}

// Ask waits for the answer, and records it.
func Ask(ctx context.Context, p *project.Project, request Request) (project.Result, error) {
	state, err := StoryFor(p, request.Story, request.Question)
	if err != nil {
		return project.Result{}, err
	}
	task := howToAnswer + "| " + strings.ReplaceAll(strings.TrimSpace(request.Question), "\n", "\n| ")
	job, err := Adviser{Kind: sessions.Consultant, Agent: request.Agent, Tier: model.Mid, Task: task}.Job(p, state, request.Program)
	if err != nil {
		return project.Result{}, err
	}
	job.Timeout = request.Timeout
	exit, err := request.Program.Run(ctx, p.Repo, job)
	launch.EndStrays(job.Session)
	if refusal.HasCode(err, launch.CodeTimeout) {
		return project.Result{}, refusal.From(err).WithFix("ask again with --timeout %s", 2*job.Timeout)
	} else if err != nil {
		return project.Result{}, err
	}
	if exit.Status != 0 {
		return project.Result{}, exit.Crash(job).WithFix("mend what it reports, then ask again")
	}
	answer := readAnswer(exit.Said)
	if answer.Recommendation == "" {
		return project.Result{}, refusal.CannotCheck("NO_RECOMMENDATION", "the answer of %s has no recommendation, so nothing is recorded", job.Agent).
			WithDetails("it said: "+commits.Shorten(exit.Said, 300), "its output: "+exit.Log).WithFix("ask again, with a narrower question")
	}
	answer.With, answer.Outcome = job.Agent, request.Outcome
	return Record(p, state.ID, request.Question, answer)
}
