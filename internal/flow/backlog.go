package flow

import (
	"cmp"
	"errors"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// fromBacklog fills a request in from the planned story that it names, if it names one.
func fromBacklog(p *project.Project, request StartRequest) (StartRequest, story.State, error) {
	id := cmp.Or(request.ID, request.Title)
	if story.CheckID(id) != nil {
		return request, story.State{}, nil //nolint:nilerr // It is a title.
	}
	planned, err := story.Load(p.Store, id)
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
	return request, planned, requireDependenciesDone(p, planned, request.Onto)
}

// requireDependenciesDone excuses the story that this one is to be stacked on.
func requireDependenciesDone(p *project.Project, planned story.State, onto string) error {
	for _, id := range planned.Card.DependsOn {
		other, err := p.Identify(id)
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
