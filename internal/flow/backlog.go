package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AddStory puts a story in the backlog. Without an id, one is made up.
func (p *Project) AddStory(id string, card story.Card) (result Result, err error) {
	err = p.locked(func() error {
		result, err = p.addStory(cmp.Or(id, newID()), card)
		return err
	})
	return result, err
}

// addStory is AddStory for who holds the lock.
func (p *Project) addStory(id string, card story.Card) (Result, error) {
	if err := story.CheckID(id); err != nil {
		return Result{}, err
	}
	if err := errors.Join(p.requireFree(id, ""), p.Repo.PackRefsIfPiledUp(story.RefPrefix)); err != nil {
		return Result{}, err
	}
	card, err := p.checkCard(id, card)
	if err != nil {
		return Result{}, err
	}
	event := p.newEvent(story.State{}, story.Added, card.Title)
	event.Card = &card
	return p.append(story.State{ID: id}, event, nil)
}

// CardEdit changes a card. It is given the card as it is under the lock, and names the fields that it set.
type CardEdit func(story.Card) (story.Card, []story.Field)

// EditStory changes a story's card. Once the story has begun, new acceptance criteria are shown to the reviewer.
func (p *Project) EditStory(id string, edit CardEdit) (Result, error) {
	return p.decide(id, func(state story.State) (event story.Event, err error) {
		card, fields := edit(state.Card)
		if len(fields) == 0 {
			return event, refusal.BadUsage("nothing is to be changed").WithFix("git pf story edit %s --points 3", state.ID)
		}
		if at := slices.IndexFunc(fields, story.Field.SettledByStart); at >= 0 && state.HasBegun() {
			return event, refusal.New("ALREADY_STARTED", "story %s has begun, so its %s is settled", state.ID, fields[at]).
				WithFix(`git pf scope add GLOB --reason "why" widens a scope; for the rest, abandon it and plan another`)
		}
		if card, err = p.checkCard(state.ID, card); err != nil {
			return event, err
		}
		event = state.Edit(p.newEvent(state, story.Edited, ""), card, fields)
		if changes := describeChanges("criterion", state.Card.Acceptance, card.Acceptance); !state.IsDraft() && changes != "" {
			event.Waivers = []story.Waiver{{Kind: story.ChangedPlan, Reason: changes}}
			return event, requireReviewAhead(state)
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
func (p *Project) checkCard(id string, card story.Card) (story.Card, error) {
	card.Title = strings.TrimSpace(card.Title)
	if err := checkTitle(card.Title, `git pf story add ID "TITLE"`); err != nil {
		return card, err
	}
	if card.Points < 0 {
		return card, refusal.BadUsage("points cannot be negative").WithFix("--points 3")
	}
	words := slices.Concat(card.Acceptance, card.Tags, []string{card.Description, card.Key, card.Type})
	if err := cmp.Or(checkOptionalText(strings.Join(words, ""), "card"), checkGlobs(card.Scope)); err != nil {
		return card, err
	}
	for _, other := range append(slices.Clone(card.DependsOn), cmp.Or(card.Epic, id)) {
		if err := story.CheckID(other); err != nil {
			return card, err
		}
	}
	if card.Workflow != "" {
		if catalog, err := p.Workflows(); err == nil {
			if _, err := catalog.Get(card.Workflow); err != nil {
				return card, err
			}
		}
	}
	epic, found, err := plan.Find(p.store, plan.Epic, plan.EpicOf(id, card.Epic))
	if found && epic.Takes(id, card.Epic) {
		card.Epic = epic.ID
	}
	return card, cmp.Or(err, p.requireNoCycle(id, card.DependsOn))
}

func (p *Project) requireNoCycle(id string, dependsOn []string) error {
	cycle := plan.Cycle(func(other string) []string {
		if other == id {
			return dependsOn
		}
		summary, err := p.identify(other)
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

// fromBacklog fills a request in from the planned story that it names, if it names one.
func (p *Project) fromBacklog(request StartRequest) (StartRequest, story.State, error) {
	id := cmp.Or(request.ID, request.Title)
	if story.CheckID(id) != nil {
		return request, story.State{}, nil //nolint:nilerr // It is a title.
	}
	planned, err := story.Load(p.store, id)
	switch {
	case errors.Is(err, gitstate.ErrNotFound), err != nil && request.ID != "":
		return request, story.State{}, nil
	case err != nil:
		return request, planned, err
	case planned.Status != story.Planned:
		request.ID = id
		return request, story.State{}, nil
	case request.ID == "":
		request.ID, request.Title = id, planned.Title
	}
	card := planned.Card
	request.Points, request.Type, request.Epic = cmp.Or(request.Points, card.Points), cmp.Or(request.Type, card.Type), cmp.Or(request.Epic, card.Epic)
	request.Workflow, request.MustHaves = cmp.Or(request.Workflow, card.Workflow), cmp.Or(request.MustHaves, planned.MustHaves)
	request.Tags, request.Scope = slices.Concat(card.Tags, request.Tags), slices.Concat(planned.Scope, request.Scope)
	return request, planned, p.requireDependenciesDone(planned, request.Onto)
}

// requireDependenciesDone excuses the story that this one is to be stacked on.
func (p *Project) requireDependenciesDone(planned story.State, onto string) error {
	for _, id := range planned.Card.DependsOn {
		other, err := p.identify(id)
		status := string(other.Status)
		if refusal.HasCode(err, "UNKNOWN_STORY") {
			status = "not in the backlog"
		} else if err != nil {
			return err
		}
		if stacked := other.Status == story.Open && onto != "" && (onto == id || onto == other.Branch); other.Status != story.Done && !stacked {
			return refusal.New("DEPENDENCY_OPEN", "story %s depends on %s, which is %s", planned.ID, id, status).
				WithFix("finish that first (git pf ready), or git pf story edit %s --depends-on ''", planned.ID)
		}
	}
	return nil
}
