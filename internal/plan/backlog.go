package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AddStory puts a story in the backlog. Without an id, one is made up.
func AddStory(p *project.Project, id string, card story.Card) (result project.Result, err error) {
	err = p.Locked(func() error {
		result, err = addStory(p, cmp.Or(id, project.NewID()), card)
		return err
	})
	return result, err
}

// addStory is AddStory for who holds the lock.
func addStory(p *project.Project, id string, card story.Card) (project.Result, error) {
	if err := story.CheckID(id); err != nil {
		return project.Result{}, err
	}
	if err := errors.Join(p.RequireFree(id, ""), p.Repo.PackRefsIfPiledUp(story.RefPrefix)); err != nil {
		return project.Result{}, err
	}
	card, err := checkCard(p, id, card)
	if err != nil {
		return project.Result{}, err
	}
	event := p.NewEvent(story.State{}, story.Added, card.Title)
	event.Card = &card
	return p.Append(story.State{ID: id}, event, nil)
}

// CardEdit changes a card. It is given the card as it is under the lock, and names the fields that it set.
type CardEdit func(story.Card) (story.Card, []story.Field)

// EditStory changes a story's card. Once the story has begun, new acceptance criteria are shown to the reviewer.
func EditStory(p *project.Project, id string, edit CardEdit) (project.Result, error) {
	return p.Decide(id, func(state story.State) (event story.Event, err error) {
		card, fields := edit(state.Card)
		if len(fields) == 0 {
			return event, refusal.BadUsage("nothing is to be changed").WithFix("git pf story edit %s --points 3", state.ID)
		}
		if at := slices.IndexFunc(fields, story.Field.SettledByStart); at >= 0 && state.HasBegun() {
			return event, refusal.New("ALREADY_STARTED", "story %s has begun, so its %s is settled", state.ID, fields[at]).
				WithFix(`git pf scope add GLOB --reason "why" widens a scope; for the rest, abandon it and plan another`)
		}
		if card, err = checkCard(p, state.ID, card); err != nil {
			return event, err
		}
		event = state.Edit(p.NewEvent(state, story.Edited, ""), card, fields)
		if changes := describeChanges("criterion", state.Card.Acceptance, card.Acceptance); !state.IsDraft() && changes != "" {
			event.Waivers = []story.Waiver{{Kind: story.ChangedPlan, Reason: changes}}
			return event, project.RequireReviewAhead(state)
		}
		return event, nil
	})
}

// describeChanges words how a list differs, or gives "".
func describeChanges(what string, before, after []string) string {
	var changes []string
	for _, side := range []struct {
		verb     string
		in, from []string
	}{{"removed", before, after}, {"added", after, before}} {
		for _, item := range story.Without(side.in, side.from) {
			changes = append(changes, fmt.Sprintf("%s %s %q", side.verb, what, item))
		}
	}
	return strings.Join(changes, "; ")
}

// checkCard refuses a card that could never start, and writes its epic as the epic does.
func checkCard(p *project.Project, id string, card story.Card) (story.Card, error) {
	card.Title = strings.TrimSpace(card.Title)
	if err := project.CheckTitle(card.Title, `git pf story add ID "TITLE"`); err != nil {
		return card, err
	}
	if card.Points < 0 {
		return card, refusal.BadUsage("points cannot be negative").WithFix("--points 3")
	}
	words := slices.Concat(card.Acceptance, card.Tags, []string{card.Description, card.Key, card.Type})
	if err := cmp.Or(project.CheckOptionalText(strings.Join(words, ""), "card"), project.CheckGlobs(card.Scope)); err != nil {
		return card, err
	}
	for _, other := range append(slices.Clone(card.DependsOn), cmp.Or(card.Epic, id)) {
		if err := story.CheckID(other); err != nil {
			return card, err
		}
	}
	if card.Workflow != "" {
		if catalog, err := policy.WorkflowsOnDisk(p.Repo); err == nil {
			if _, err := catalog.Get(card.Workflow); err != nil {
				return card, err
			}
		}
	}
	epic, found, err := Find(p.Store, Epic, EpicOf(id, card.Epic))
	if found && epic.Takes(id, card.Epic) {
		card.Epic = epic.ID
	}
	return card, cmp.Or(err, requireNoCycle(p, id, card.DependsOn))
}

func requireNoCycle(p *project.Project, id string, dependsOn []string) error {
	cycle := story.Cycle(func(other string) []string {
		if other == id {
			return dependsOn
		}
		summary, err := p.Identify(other)
		if refusal.HasCode(err, "UNKNOWN_STORY") && slices.Contains(dependsOn, other) {
			p.Observer.Warn("there is no story %s yet, and %s cannot start until there is one and it is done", other, id)
		}
		return summary.DependsOn
	}, id)
	if cycle == nil {
		return nil
	}
	return refusal.New("DEPENDENCY_CYCLE", "the stories would wait for each other: %s", strings.Join(cycle, " → ")).
		WithFix("git pf story edit ID --depends-on OTHER, for one of them")
}
