package report

import (
	"slices"
	"time"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/stats"
	"gitpf/internal/story"
)

// Stats folds every story, and adds them up.
func Stats(p *project.Project) (stats.Figures, error) {
	figures, _, err := addUp(p)
	return figures, err
}

// Survey is the board with its figures.
func Survey(p *project.Project) (Overview, error) {
	statuses, err := statuses(p)
	if err != nil {
		return Overview{}, err
	}
	figures, damaged, err := addUp(p)
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{At: reportTime(), Stories: make([]story.Summary, len(statuses)), Figures: figures}
	for i, status := range statuses {
		// The board reads only the newest event, and the damage may lie below it.
		if overview.Stories[i] = status.Summary; damaged[status.Story] {
			overview.Stories[i].Status, overview.Stories[i].Step = story.Damaged, ""
		}
	}
	epics, err := plan.Epics(p)
	for _, epic := range plan.NewRoadmap(epics, overview.Stories).Sections {
		if epic.Stories > 0 {
			overview.Epics = append(overview.Epics, Epic{ID: epic.ID, Title: epic.Title, Done: epic.StoriesDone, Stories: epic.Stories})
		}
	}
	return overview, err
}

func reportTime() time.Time { return time.Now().UTC().Truncate(time.Second) }

// addUp also gives the ids of the stories that cannot be read.
func addUp(p *project.Project) (stats.Figures, map[string]bool, error) {
	var counter stats.Counter
	damaged := map[string]bool{}
	err := p.FoldAll(func(state story.State) error {
		counter.Add(state)
		return nil
	}, func(id string) {
		counter.AddDamaged()
		damaged[id] = true
	})
	return counter.Figures(), damaged, err
}

// Gather gathers the named story, or the active one. It gives nil where none is named and none is active.
func Gather(p *project.Project, id string) (*Story, error) {
	state, err := p.Story(id)
	if refusal.HasCode(err, journal.CodeNoStory, "DETACHED_HEAD", "NO_WORK_TREE", "UNBORN_HEAD", "OPERATION_IN_PROGRESS") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	status, unchecked := holdAgainstBranch(p, state.Summary())
	if unchecked != nil {
		p.Observer.Warn("cannot tell whether the approval of story %s is current: %v", state.ID, unchecked)
	}
	whole := OfStory(state, status.Summary, reportTime())
	if whole.Stale = status.Stale; !state.HasBegun() {
		return &whole, nil
	}
	subject, err := reportedChange(p, state)
	if err != nil {
		return nil, err
	}
	subject.Dossier = whole.Dossier
	if last, found := state.LastReport(); found {
		subject.Verify, subject.Verified = last.Evidence.Report, *last.Content
		subject.Proved, whole.Run = last.Content.Tree, last.Evidence.Tests
		QuoteProof(p.Repo, state)
	}
	if subject.Source == OnBranch && state.Status == story.Open {
		if flight, unchecked := Preflight(p, state.ID); unchecked != nil {
			p.Observer.Warn("cannot run verify, so its findings are as last recorded: %v", unchecked)
		} else if flight.Content != nil {
			subject.Verify, subject.Verified, whole.Holds = flight.Report, *flight.Content, map[gitstate.OID]story.Hold{}
			for _, proof := range flight.Proofs {
				whole.Holds[proof.Event] = proof.Hold
			}
		}
	}
	whole.Change, err = OfChange(p.Repo, subject)
	return &whole, err
}

// reportedChange finds the best account of a story's change that this clone has.
func reportedChange(p *project.Project, state story.State) (Subject, error) {
	recorded := *state.Began.Content
	for _, event := range slices.Backward(state.Counted()) {
		if event.Content != nil {
			recorded = *event.Content
			break
		}
	}
	// A closed story's branch may have gone on to other work.
	if state.Status == story.Open || state.Status == story.Abandoned && !state.Shared {
		if subject, found, err := changeOnBranch(p, state, recorded); found || err != nil && refusal.From(err) == nil {
			return subject, err
		}
	}
	if subject, found, err := changeIfHere(p, Recorded, recorded); found || err != nil {
		return subject, err
	}
	if landing := state.Landing; landing != nil && landing.Commit != "" {
		if landed, absent := project.ContentBetween(p.Repo, landing.Commit+"^", landing.Commit); absent == nil {
			if subject, found, err := changeIfHere(p, Landed, landed); found || err != nil {
				subject.Differs = recorded.Digest.Paths != "" && recorded.Digest.Paths != branching.DigestOf(subject.Files).Paths
				return subject, err
			}
		}
	}
	return Subject{Source: Missing, Content: recorded}, nil
}

// changeOnBranch passes over a branch that its target has taken in, since it differs from that in nothing.
func changeOnBranch(p *project.Project, state story.State, recorded story.Content) (Subject, bool, error) {
	content, files, err := p.ChangeOf(state)
	if refusal.HasCode(err, "NO_BRANCH") && !state.Shared {
		return changeOnRemote(p, state, recorded)
	} else if err != nil {
		return Subject{}, false, err
	}
	found := len(files) > 0 || state.Status == story.Open
	if found && content.Base == content.Commit && recorded.BaseTree != recorded.Tree {
		merged, err := follows(p, content.Commit, recorded.Commit)
		if merged || err != nil {
			return Subject{}, false, err
		}
	}
	return Subject{Source: OnBranch, Content: content, Files: files}, found, nil
}

// changeOnRemote takes a fetched branch only where it has gone on from what was recorded.
func changeOnRemote(p *project.Project, state story.State, recorded story.Content) (Subject, bool, error) {
	remote, err := p.Repo.RemoteBranch(state.Branch)
	if remote == "" || err != nil {
		return Subject{}, false, err
	}
	tip, err := p.Repo.Resolve(remote)
	if err != nil {
		return Subject{}, false, err
	}
	if ahead, err := follows(p, tip, recorded.Commit); !ahead {
		return Subject{}, false, err
	}
	content, err := p.ContentAt(state, tip)
	if err != nil || content.BaseTree == content.Tree {
		return Subject{}, false, err
	}
	return changeIfHere(p, Fetched, content)
}

// follows is false also where the earlier commit is not in this clone.
func follows(p *project.Project, tip, earlier gitstate.OID) (bool, error) {
	if id, err := p.Repo.Lookup(string(earlier)); id == "" {
		return false, err
	}
	return p.Repo.IsAncestor(earlier, tip)
}

func changeIfHere(p *project.Project, source Source, content story.Content) (Subject, bool, error) {
	if here, err := check.HasTrees(p.Repo, content); !here {
		return Subject{}, false, err
	}
	files, err := p.Repo.Diff(content.BaseTree, content.Tree)
	return Subject{Source: source, Content: content, Files: files}, true, err
}
